//! One `.npy` file: a line that gives a type and a shape, and then the values.

use super::array::{Array, Scalar};
use super::pickle;
use crate::formats::error::{Problem, Result};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy starts the values at a multiple of this many bytes.
const ALIGNMENT: usize = 64;
/// NumPy's own limit.
const MOST_AXES: usize = 64;

/// The file's array, or those of the dictionary that it holds as a pickle.
pub(super) fn arrays(bytes: &[u8]) -> Result<Vec<Array>> {
    let damaged = || Problem::Invalid("not a sound NumPy file: its header is damaged".into());
    let (header, start) = header(bytes).ok_or_else(damaged)?;
    let value = |key: &str| Some(header.split_once(&format!("'{key}':"))?.1.trim_start());
    let description = value("descr").ok_or_else(damaged)?;
    if description.starts_with("'|O") {
        return pickle::arrays(bytes, start).ok_or_else(|| {
            Problem::Unsupported(
                "it holds a pickle of more than a dictionary of arrays, and footlock never runs one. If you trust \
                 the file, convert it in Python: numpy.savez(\"new.npz\", **numpy.load(FILE, allow_pickle=True).item())"
                    .into(),
            )
        });
    }
    let scalar = description.strip_prefix('\'').and_then(|text| Scalar::parse(text.split_once('\'')?.0));
    let scalar =
        scalar.ok_or_else(|| Problem::Unsupported("its values are not plain numbers or text".into()))?;
    let shape = value("shape").and_then(shape).ok_or_else(damaged)?;
    let is_fortran = value("fortran_order").ok_or_else(damaged)?.starts_with("True");
    let array = Array::new(scalar, &shape, is_fortran, start..bytes.len());
    let cut_off =
        || Problem::Invalid(format!("it is cut off: its shape, {shape:?}, promises more than it holds"));
    Ok(vec![array.ok_or_else(cut_off)?])
}

/// The header's text, and where the values start.
fn header(bytes: &[u8]) -> Option<(&str, usize)> {
    let (length, rest) = match bytes.strip_prefix(MAGIC)? {
        [1, _, a, b, rest @ ..] => (u32::from_le_bytes([*a, *b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, rest @ ..] => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        _ => return None,
    };
    let text = str::from_utf8(rest.get(..length as usize)?).ok()?;
    Some((text, bytes.len() - rest.len() + text.len()))
}

/// From text that starts like `(120, 72)`. Python 2 puts an `L` after each number.
fn shape(text: &str) -> Option<Vec<usize>> {
    let lengths =
        text.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim).filter(|word| !word.is_empty());
    let shape: Vec<usize> =
        lengths.map(|word| word.trim_end_matches('L').parse().ok()).collect::<Option<_>>()?;
    (shape.len() <= MOST_AXES).then_some(shape)
}

/// A file of `values`, whose type is spelt as in `<f4`.
pub(super) fn encode(description: &str, shape: &[usize], values: &[u8]) -> Vec<u8> {
    let shape: Vec<String> = shape.iter().map(|length| format!("{length},")).collect();
    let header =
        format!("{{'descr': '{description}', 'fortran_order': False, 'shape': ({}), }}", shape.join(" "));
    let before = MAGIC.len() + 4;
    let width = (before + header.len() + 1).next_multiple_of(ALIGNMENT) - before - 1;
    let header = format!("{header:width$}\n");
    [MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes(), values].concat()
}
