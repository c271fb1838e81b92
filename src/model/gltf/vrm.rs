//! Reads the table in which a VRM file says which node is which part of a person.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::schema::whole_number;

/// The file's index of each part's node, by the part's name in VRM 1. Other files have none.
pub fn read_roles(extensions: &Json) -> BTreeMap<String, usize> {
    let mut roles = BTreeMap::new();
    for entry in extensions["VRM"]["humanoid"]["humanBones"].as_array().into_iter().flatten() {
        if let Some(role) = entry["bone"].as_str()
            && let Some(node) = whole_number(&entry["node"])
        {
            roles.insert(role_in_version_1(role), node);
        }
    }
    for extension in ["VRMC_vrm", "VRMC_vrm_animation"] {
        for (role, entry) in
            extensions[extension]["humanoid"]["humanBones"].as_object().into_iter().flatten()
        {
            roles.extend(whole_number(&entry["node"]).map(|node| (role.clone(), node)));
        }
    }
    roles
}

/// VRM 1 renamed two of the thumb's bones.
fn role_in_version_1(role: &str) -> String {
    role.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal")
}
