//! The parts of a glTF file's JSON that a rig needs. The `gltf` crate's own root type refuses valid
//! files, such as one with an empty scene, so only its smaller types are used.

use gltf::json::{
    Accessor, Asset, Buffer, Index, Node, Skin,
    animation::{Property, Sampler},
    buffer::View,
    validation::Checked,
};
use serde::Deserialize;
use tickpit_text::quote;

use super::accessors::damaged;
use crate::RigError;

const GLB_HEADER_BYTES: u32 = 12;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    asset: Asset,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub animations: Vec<Animation>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
    #[serde(default)]
    pub buffer_views: Vec<View>,
    #[serde(default)]
    pub extensions_required: Vec<String>,
    #[serde(default)]
    pub extensions_used: Vec<String>,
    #[serde(default)]
    pub images: Vec<Image>,
    #[serde(default)]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    pub scene: Option<usize>,
    #[serde(default)]
    pub scenes: Vec<Scene>,
    #[serde(default)]
    pub skins: Vec<Skin>,
}

#[derive(Deserialize)]
pub(super) struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    /// A channel that animates something else, such as a material, has no node.
    pub node: Option<usize>,
    pub path: Checked<Property>,
}

#[derive(Deserialize)]
pub(super) struct Image {
    pub uri: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: Attributes,
}

#[derive(Deserialize)]
pub(super) struct Attributes {
    #[serde(rename = "POSITION")]
    pub position: Option<Index<Accessor>>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

impl Document {
    /// Also returns the binary chunk of a `.glb`.
    pub fn parse(file: &[u8]) -> Result<(Self, Option<Vec<u8>>), RigError> {
        let file = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file);
        let from_json = gltf::json::deserialize::from_slice::<Self>;
        let (document, blob) = if file.starts_with(b"glTF") {
            let glb = chunks(file)?;
            let document = from_json(&glb.json).map_err(|cause| damaged(cause.to_string()))?;
            (document, glb.bin.map(Vec::from))
        } else if file.trim_ascii_start().starts_with(b"{") {
            (from_json(file).map_err(|cause| RigError::Foreign(cause.to_string()))?, None)
        } else {
            return Err(RigError::Foreign("it is neither binary glTF nor JSON".into()));
        };
        let version = &document.asset.version;
        if !version.starts_with("2.") {
            return Err(RigError::Foreign(format!("its version is {}", quote(version))));
        }
        Ok((document, blob))
    }
}

fn chunks(file: &[u8]) -> Result<gltf::Glb<'_>, RigError> {
    let length = file.get(8..).and_then(<[u8]>::first_chunk).map(|it| u32::from_le_bytes(*it));
    if length.is_none_or(|length| length < GLB_HEADER_BYTES || length as usize > file.len()) {
        return Err(damaged("it is cut short"));
    }
    gltf::Glb::from_slice(file).map_err(|cause| damaged(cause.to_string()))
}
