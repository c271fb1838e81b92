//! Finds the channel that a name such as `Arm.angle` means, and checks the values given to it.

use crate::diagnostic::{Diagnostic, nearest, quoted};
use crate::formula::describe_size;
use crate::math::Value;
use crate::rig::{BoneId, Channel};
use crate::source::{Span, Spanned};
use crate::timeline::bone_sources::Recorded;
use crate::timeline::{Entity, Graph};

/// One channel of one bone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoneChannel {
    pub bone: BoneId,
    pub channel: Channel,
}

/// The channel that a dotted name drives. This is `None` unless the name is a bone's with a
/// suffix, and for the name of a morph target.
pub fn channel_named(graph: &Graph, name: &str) -> Option<Result<BoneChannel, Diagnostic>> {
    let (Entity::Bone(bone), suffix) = graph.split_name(name)? else {
        return None;
    };
    if suffix.is_empty() || !graph.morphs_named(name).is_empty() {
        return None;
    }

    let rigged = &graph.bones[bone];
    let is_recorded_joint = matches!(rigged.recorded, Some(Recorded::Joint { .. }));
    Some(match Channel::named(suffix) {
        Some(Channel::Length) if is_recorded_joint => {
            Err(Diagnostic::error("a recorded joint's length comes from its recording"))
        }
        Some(channel) => Ok(BoneChannel { bone, channel }),
        None => Err(unknown_channel(&rigged.bone.name, suffix)),
    })
}

fn unknown_channel(bone_name: &str, suffix: &str) -> Diagnostic {
    let channels = Channel::ALL.map(Channel::name);
    let hint = match nearest(suffix, channels) {
        Some(guess) => format!("did you mean `{bone_name}.{guess}`?"),
        None => format!("a bone's channels are {}", channels.join(", ")),
    };
    Diagnostic::error(format!("`{bone_name}` has no channel {}", quoted(suffix))).help(hint)
}

/// Checks that a channel takes values of `size` parts.
pub fn check_size(channel: Channel, size: usize, span: Span) -> Result<(), Diagnostic> {
    if channel.accepts(size) {
        return Ok(());
    }
    let message =
        format!("`{}` takes {}, not {}", channel.name(), channel.expects(), describe_size(size));
    Err(Diagnostic::error(message).at(span))
}

/// Checks that a channel can take a value.
pub fn check_value(channel: Channel, value: &Spanned<Value>) -> Result<(), Diagnostic> {
    check_size(channel, value.value.size(), value.span)?;
    if value.value.size() == 4 && value.value.length() == 0.0 {
        return Err(Diagnostic::error("a quaternion of all zeros is no rotation")
            .at(value.span)
            .help("`<0,0,0,1>` leaves a bone as it is"));
    }
    Ok(())
}
