//! What would keep the viewer from drawing a model: extensions that it lacks, and missing files.

use std::collections::BTreeSet;

use tickpit_text::quote;

use super::{document::Document, paths::requested_path};
use crate::RigError;

/// More of one kind would only bury the other messages.
const MAX_OF_A_KIND: usize = 8;

const DRACO: &str = "KHR_draco_mesh_compression";
const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// What three.js's loader reads with no extra decoder. None of them changes a pose.
const SUPPORTED: [&str; 19] = [
    "EXT_materials_bump",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_roughness",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub(super) fn find(document: &Document, beside: &dyn Fn(&str) -> Option<Vec<u8>>) -> Vec<RigError> {
    // The loader fails on Draco even in a file that has plain meshes too.
    let draco = document.extensions_used.iter().filter(|name| *name == DRACO);
    let needed: BTreeSet<_> = document.extensions_required.iter().chain(draco).collect();
    let extensions = needed.into_iter().filter(|name| !SUPPORTED.contains(&name.as_str()));
    let buffers = files(document.buffers.iter().map(|buffer| &buffer.uri));
    let mut images = files(document.images.iter().map(|image| &image.uri));
    // Only an extension can use such an image. If that is optional, there is a plain image too.
    images.retain(|path| !(path.ends_with(".ktx2") || path.ends_with(".dds")));
    let missing = |paths: BTreeSet<String>| {
        let paths = paths.into_iter().filter(|path| beside(path).is_none());
        paths.take(MAX_OF_A_KIND).map(|path| quote(&path))
    };
    (extensions.take(MAX_OF_A_KIND).map(|name| unsupported(name)))
        .chain(missing(buffers).map(RigError::MissingBuffer))
        .chain(missing(images).map(RigError::MissingImage))
        .collect()
}

/// The error for a file whose keys may be compressed, and which would otherwise seem damaged.
pub(super) fn compressed_buffers(document: &Document) -> Option<RigError> {
    let mut required = document.extensions_required.iter();
    required.find(|name| MESHOPT.contains(&name.as_str())).map(|name| unsupported(name))
}

fn files<'a>(uris: impl Iterator<Item = &'a Option<String>>) -> BTreeSet<String> {
    uris.flatten().filter(|uri| !uri.starts_with("data:")).map(|uri| requested_path(uri)).collect()
}

fn unsupported(name: &str) -> RigError {
    let fix = match name {
        DRACO | "EXT_meshopt_compression" => {
            "decompress it with `npx @gltf-transform/cli copy IN.glb OUT.glb`"
        }
        "KHR_meshopt_compression" => {
            "decompress it with `npx gltfpack -i IN.glb -o OUT.glb -kn -ac`"
        }
        "KHR_texture_basisu" => {
            "export it with PNG, JPEG or WebP textures (gltfpack: leave out -tc)"
        }
        "KHR_materials_pbrSpecularGlossiness" => {
            "convert it with `npx @gltf-transform/cli metalrough IN.glb OUT.glb`"
        }
        _ => "export it without that extension",
    };
    RigError::Extension { name: quote(name), fix }
}
