//! The numbers in a glTF file's buffers. The `gltf` crate's own readers panic on a damaged file, so
//! every index and length is checked here.

use base64::{Engine, prelude::BASE64_STANDARD};
use glam::{DMat4, DVec4};
use gltf::json::{
    Index,
    accessor::{Accessor, ComponentType},
    buffer::View,
    validation::{Checked, USize64},
};
use tickpit_text::quote;

use super::{
    document::Document,
    paths::{literal_path, requested_path},
};
use crate::RigError;

/// The limit for all of a file's clips together. Channels may share an accessor, so a small file
/// could ask for far more.
const MAX_ELEMENTS: usize = 8_000_000;

/// The limit for all buffers together, since many buffers may name the same file.
const MAX_BUFFER_BYTES: usize = 128 << 20;

pub(super) struct Accessors<'a> {
    document: &'a Document,
    /// A buffer that cannot be loaded is an error only if a clip uses it.
    buffers: Vec<Result<Vec<u8>, RigError>>,
    elements_left: usize,
}

pub(super) fn damaged(what: impl Into<String>) -> RigError {
    RigError::Damaged(what.into())
}

/// The fraction that a stored integer stands for.
pub(super) fn normalized(kind: ComponentType, stored: f64) -> f64 {
    let most = match kind {
        ComponentType::F32 | ComponentType::U32 => return stored,
        ComponentType::I8 => 127.0,
        ComponentType::U8 => 255.0,
        ComponentType::I16 => 32767.0,
        ComponentType::U16 => 65535.0,
    };
    (stored / most).max(-1.0)
}

fn size(number: Option<USize64>) -> usize {
    number.map_or(0, |number| usize::try_from(number.0).unwrap_or(usize::MAX))
}

fn fetch(uri: &str, beside: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Vec<u8>, RigError> {
    if let Some(data) = uri.strip_prefix("data:") {
        let decoded = data.split_once(";base64,").and_then(|it| BASE64_STANDARD.decode(it.1).ok());
        return decoded.ok_or_else(|| damaged("a buffer is not base64"));
    }
    let path = requested_path(uri);
    let contents = beside(&path).or_else(|| beside(&literal_path(uri)));
    contents.ok_or_else(|| RigError::MissingBuffer(quote(&path)))
}

impl<'a> Accessors<'a> {
    pub fn new(
        document: &'a Document,
        mut blob: Option<Vec<u8>>,
        beside: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Self {
        let mut bytes = 0;
        let buffers = document.buffers.iter().map(|buffer| {
            let contents = match &buffer.uri {
                _ if bytes > MAX_BUFFER_BYTES => {
                    Err(RigError::TooLarge("bytes of buffers", MAX_BUFFER_BYTES))
                }
                Some(uri) => fetch(uri, beside),
                None => blob.take().ok_or_else(|| damaged("a buffer is missing")),
            };
            contents.inspect(|contents| bytes += contents.len())
        });
        Self { document, buffers: buffers.collect(), elements_left: MAX_ELEMENTS }
    }

    /// For when all that was read so far has been dropped.
    pub fn reset_limit(&mut self) {
        self.elements_left = MAX_ELEMENTS;
    }

    /// Reads an accessor whose elements have `width` numbers each. The rest of each vector is 0.
    pub fn read(&mut self, index: Index<Accessor>, width: usize) -> Result<Vec<DVec4>, RigError> {
        let fault = |what: &str| damaged(format!("accessor {index} {what}"));
        let accessor =
            self.document.accessors.get(index.value()).ok_or_else(|| fault("is missing"))?;
        let (Checked::Valid(kind), Checked::Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(fault("is of no known type"));
        };
        if shape.multiplicity() != width {
            return Err(fault("is of the wrong type"));
        }
        let count = size(Some(accessor.count));
        self.elements_left = (self.elements_left.checked_sub(count))
            .ok_or(RigError::TooLarge("numbers in its clips' keys", MAX_ELEMENTS))?;
        let layout = Layout { kind: kind.0, width, is_normalized: accessor.normalized };
        let mut values = match accessor.buffer_view {
            Some(view) => self.elements(view, size(accessor.byte_offset), count, layout)?,
            None => vec![DVec4::ZERO; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let Checked::Valid(kind) = sparse.indices.component_type else {
                return Err(fault("has indices of no known type"));
            };
            let count = size(Some(sparse.count)).min(count);
            let whole = Layout { kind: kind.0, width: 1, is_normalized: false };
            let read =
                |view, offset, layout| self.elements(view, size(Some(offset)), count, layout);
            let places = read(sparse.indices.buffer_view, sparse.indices.byte_offset, whole)?;
            let changes = read(sparse.values.buffer_view, sparse.values.byte_offset, layout)?;
            for (place, change) in places.into_iter().zip(changes) {
                *values.get_mut(place.x as usize).ok_or_else(|| fault("runs past its end"))? =
                    change;
            }
        }
        if values.iter().all(|value| value.is_finite()) {
            Ok(values)
        } else {
            Err(fault("holds a number that is not finite"))
        }
    }

    /// The first element of an accessor of 4 × 4 matrices, if it can be read.
    pub fn first_matrix(&self, index: Index<Accessor>) -> Option<DMat4> {
        let accessor = self.document.accessors.get(index.value())?;
        let layout = Layout { kind: ComponentType::F32, width: 4, is_normalized: false };
        let columns = self.elements(accessor.buffer_view?, size(accessor.byte_offset), 4, layout);
        let [x, y, z, w] = columns.ok()?.try_into().ok()?;
        Some(DMat4::from_cols(x, y, z, w))
    }

    fn elements(
        &self,
        index: Index<View>,
        offset: usize,
        count: usize,
        layout: Layout,
    ) -> Result<Vec<DVec4>, RigError> {
        let fault = || damaged(format!("buffer view {index} is missing or cut short"));
        let view = self.document.buffer_views.get(index.value()).ok_or_else(fault)?;
        let buffer = self.buffers.get(view.buffer.value()).ok_or_else(fault)?;
        let bytes = (buffer.as_ref().map_err(Clone::clone)?.get(size(view.byte_offset)..))
            .and_then(|bytes| bytes.get(offset..size(Some(view.byte_length))))
            .ok_or_else(fault)?;
        let length = layout.kind.size() * layout.width;
        let stride = view.byte_stride.map_or(length, |stride| stride.0.max(length));
        let element = |at: usize| bytes.get(at.checked_mul(stride)?..)?.get(..length);
        (0..count)
            .map(|at| element(at).map(|bytes| layout.decode(bytes)).ok_or_else(fault))
            .collect()
    }
}

#[derive(Clone, Copy)]
struct Layout {
    kind: ComponentType,
    width: usize,
    is_normalized: bool,
}

impl Layout {
    fn decode(self, element: &[u8]) -> DVec4 {
        let mut numbers = [0.0; 4];
        for (number, bytes) in numbers.iter_mut().zip(element.chunks_exact(self.kind.size())) {
            let bits = bytes.iter().rfold(0_u32, |bits, &byte| bits << 8 | u32::from(byte));
            let value = match self.kind {
                ComponentType::F32 => f64::from(f32::from_bits(bits)),
                ComponentType::I8 => f64::from(bits as i8),
                ComponentType::I16 => f64::from(bits as i16),
                ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => f64::from(bits),
            };
            *number = if self.is_normalized { normalized(self.kind, value) } else { value };
        }
        DVec4::from_array(numbers)
    }
}
