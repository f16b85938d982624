//! NumPy files put together by hand.

use std::io::{Read, Write};

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};

/// `description` is a type such as `<f4`.
pub fn npy(description: &str, shape: &[usize], data: &[u8]) -> Vec<u8> {
    let shape: String = shape.iter().map(|length| format!("{length}, ")).collect();
    let header = format!("{{'descr': '{description}', 'fortran_order': False, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

pub fn floats(shape: &[usize], values: &[f32]) -> Vec<u8> {
    npy("<f4", shape, bytemuck::cast_slice(values))
}

pub fn doubles(shape: &[usize], values: &[f32]) -> Vec<u8> {
    npy("<f8", shape, &Vec::from_iter(values.iter().flat_map(|&value| f64::from(value).to_le_bytes())))
}

/// A file's header, and its values.
pub fn split(file: &[u8]) -> (&[u8], &[u8]) {
    file.split_at(10 + usize::from(u16::from_le_bytes([file[8], file[9]])))
}

pub fn values<T: bytemuck::Pod>(file: &[u8]) -> Vec<T> {
    split(file).1.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

/// As `numpy.savez_compressed` writes.
pub fn npz(members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (key, bytes) in members {
        let name = format!("{key}.npy");
        let (mut entry, checks) =
            archive.new_file(name.as_str()).compression_method(CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = checks.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(bytes).unwrap();
        let (packer, descriptor) = writer.finish().unwrap();
        packer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

/// The files of a compressed `.npz`, by key.
pub fn members(file: &[u8]) -> Vec<(String, Vec<u8>)> {
    let archive = ZipArchive::from_slice(file).unwrap();
    let (mut entries, mut found) = (archive.entries(), Vec::new());
    while let Some(record) = entries.next_entry().unwrap() {
        let mut bytes = Vec::new();
        flate2::read::DeflateDecoder::new(archive.get_entry(record.wayfinder()).unwrap().data())
            .read_to_end(&mut bytes)
            .unwrap();
        found.push((String::from_utf8_lossy(record.file_path().as_ref()).replace(".npy", ""), bytes));
    }
    found
}

fn pickled_text(text: &str) -> Vec<u8> {
    [b"X", &(text.len() as u32).to_le_bytes()[..], text.as_bytes()].concat()
}

/// The instructions of protocol 3 that rebuild an array around `data`, which is a pickle too.
fn pickled_array(kind: &str, shape: &[usize], data: &[u8]) -> Vec<u8> {
    let shape: Vec<u8> = shape.iter().flat_map(|&length| [b'M', length as u8, (length >> 8) as u8]).collect();
    [
        &b"cnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\0\x85C\x01b\x87R(K\x01("[..],
        &shape,
        b"tcnumpy\ndtype\n",
        &pickled_text(kind),
        b"\x89\x88\x87R(K\x03",
        &pickled_text("<"),
        b"NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\0tb\x89",
        data,
        b"tb",
    ]
    .concat()
}

/// As `numpy.save` writes a dictionary of arrays, each given by its key, type, shape and bytes.
pub fn pickled_dictionary(arrays: &[(&str, &str, &[usize], &[u8])]) -> Vec<u8> {
    let entries = arrays.iter().flat_map(|&(key, kind, shape, data)| {
        let data = [b"B", &(data.len() as u32).to_le_bytes()[..], data].concat();
        [pickled_text(key), pickled_array(kind, shape, &data)].concat()
    });
    let list = [b"]}(".to_vec(), entries.collect(), b"ua".to_vec()].concat();
    npy("|O", &[], &[b"\x80\x03", &pickled_array("O8", &[], &list)[..], b"."].concat())
}
