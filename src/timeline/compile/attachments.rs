//! ATTACH: works out which bone carries which, and when. A bake later finds where each is held.

use std::collections::{BTreeMap, HashSet};

use super::builder::GraphBuilder;
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Timing;
use crate::rig::BoneId;
use crate::script::{AttachLine, Script};
use crate::timeline::Graph;
use crate::timeline::bone::Attachment;

/// An ATTACH line whose carrier and start are known.
struct AttachRequest<'a> {
    line: &'a AttachLine,
    carrier: BoneId,
    from: f64,
}

pub fn add_attachments(
    script: &Script,
    timing: &Timing,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    let mut requests_by_bone: BTreeMap<BoneId, Vec<AttachRequest<'_>>> = BTreeMap::new();
    for line in script.attachments() {
        let bone = builder.find_bone(&line.bone, problems);
        let carrier = builder.find_bone(&line.carrier, problems);
        if let Some(bone) = bone
            && let Some(carrier) = carrier
        {
            let from = line.from.map_or(1.0, |from| from.frame(timing));
            requests_by_bone.entry(bone).or_default().push(AttachRequest { line, carrier, from });
        }
    }

    for (bone, mut requests) in requests_by_bone {
        requests.sort_by(|a, b| a.from.total_cmp(&b.from));
        attach_bone(bone, &requests, timing, &mut builder.graph, problems);
    }
}

/// Adds all the attachments of one bone. `requests` must be in order of time.
fn attach_bone(
    bone: BoneId,
    requests: &[AttachRequest<'_>],
    timing: &Timing,
    graph: &mut Graph,
    problems: &mut Problems,
) {
    let mut carriers = HashSet::new();
    for (index, request) in requests.iter().enumerate() {
        let next = requests.get(index + 1);
        let until = match request.line.until {
            Some(until) => until.value.frame(timing),
            None => next.map_or(f64::INFINITY, |next| next.from),
        };
        problems.note(check_times(request, until, next));

        let attachment = graph.attachments.push(Attachment {
            bone,
            carrier: request.carrier,
            from: request.from,
            until,
            snaps: request.line.snaps,
        });
        graph.bones[bone].attachments.push(attachment);
        if carriers.insert(request.carrier) {
            graph.bones[bone].carriers.push(request.carrier);
        }
    }
}

/// Checks that an attachment ends after it starts, and no later than the `next` one starts.
fn check_times(
    request: &AttachRequest<'_>,
    until: f64,
    next: Option<&AttachRequest<'_>>,
) -> Result<(), Diagnostic> {
    let AttachRequest { line, from, .. } = *request;
    let span = line.until.map_or(line.bone.span, |until| until.span);

    if let Some(next) = next
        && (until > next.from || from == next.from)
    {
        let message = format!("two bones carry `{}` at frame {}", line.bone.value, next.from);
        return Err(Diagnostic::error(message)
            .at(span)
            .label(next.line.carrier.span, "the other one")
            .help("without `until`, it is carried until the next one takes it"));
    }
    if until <= from {
        let message = format!("this lets go at frame {until}, but takes hold at frame {from}");
        return Err(Diagnostic::error(message).at(span));
    }
    Ok(())
}
