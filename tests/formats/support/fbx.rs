//! Binary FBX files, made from text and taken apart, with no code from the writer under test.

const ARRAY_TYPES: [(&str, u8); 7] = [
    ("KeyTime", b'l'),
    ("KeyValueFloat", b'f'),
    ("KeyAttrDataFloat", b'f'),
    ("KeyAttrFlags", b'i'),
    ("KeyAttrRefCount", b'i'),
    ("PolygonVertexIndex", b'i'),
    ("Indexes", b'i'),
];
const MAGIC: &[u8] = b"Kaydara FBX Binary  \0\x1a\0";

/// An ASCII file that has one record on each line, as a binary one of `version`.
pub fn binary(text: &str, version: u32) -> Vec<u8> {
    let mut out = [MAGIC, &version.to_le_bytes()].concat();
    let mut lines = text.lines().map(str::trim).filter(|line| !line.starts_with(';') && !line.is_empty());
    push_records(&mut out, &mut lines, if version < 7500 { 4 } else { 8 });
    out.extend([7; 16]);
    out
}

fn push_records<'a>(out: &mut Vec<u8>, lines: &mut impl Iterator<Item = &'a str>, width: usize) {
    while let Some((name, rest)) = lines.next().and_then(|line| line.split_once(':')) {
        let words: Vec<&str> =
            rest.trim_end_matches('{').split(',').map(str::trim).filter(|word| !word.is_empty()).collect();
        let is_array = rest.trim_start().starts_with('*');
        let values = match is_array {
            true => array(name, &lines.take(2).collect::<Vec<_>>()[0][2..]),
            false => words.iter().flat_map(|word| value(name, &words, word)).collect(),
        };
        let start = out.len();
        [0, words.len(), values.len()].iter().for_each(|number| out.extend(&number.to_le_bytes()[..width]));
        out.extend([&[name.len() as u8], name.as_bytes(), &values].concat());
        if rest.ends_with('{') && !is_array {
            push_records(out, lines, width);
        }
        let end = out.len().to_le_bytes();
        out[start..][..width].copy_from_slice(&end[..width]);
    }
    out.extend(vec![0; 3 * width + 1]);
}

fn number(code: u8, word: &str) -> Vec<u8> {
    match code.to_ascii_lowercase() {
        b'l' => word.parse::<i64>().unwrap().to_le_bytes().into(),
        b'i' => word.parse::<i32>().unwrap().to_le_bytes().into(),
        b'f' => word.parse::<f32>().unwrap().to_le_bytes().into(),
        _ => word.parse::<f64>().unwrap().to_le_bytes().into(),
    }
}

fn value(record: &str, words: &[&str], word: &str) -> Vec<u8> {
    if word.starts_with('"') {
        let text = word.trim_matches('"');
        let text =
            text.split_once("::").map_or(text.to_owned(), |(class, name)| format!("{name}\0\u{1}{class}"));
        return [b"S", &(text.len() as u32).to_le_bytes()[..], text.as_bytes()].concat();
    }
    let code = match (record, words.get(1).map(|kind| kind.trim_matches('"'))) {
        ("P", Some("int" | "enum" | "bool")) | ("FBXVersion", _) => b'I',
        ("P", kind) if kind != Some("KTime") => b'D',
        _ => b'L',
    };
    [vec![code], number(code, word)].concat()
}

/// Packed, as most exporters leave them.
fn array(name: &str, numbers: &str) -> Vec<u8> {
    let code = ARRAY_TYPES.iter().find(|(known, _)| *known == name).map_or(b'd', |(_, code)| *code);
    let plain: Vec<u8> = numbers.split(',').flat_map(|word| number(code, word.trim())).collect();
    let mut packed = Vec::new();
    std::io::copy(&mut flate2::read::ZlibEncoder::new(&plain[..], Default::default()), &mut packed).unwrap();
    let header = [numbers.split(',').count() as u32, 1, packed.len() as u32];
    [&[code], bytemuck::cast_slice(&header), &packed].concat()
}

/// Every record, as its path such as `Objects/Model` and the bytes of its values.
pub fn records(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let number = |at: usize, width: usize| {
        bytes[at..][..width].iter().rev().fold(0, |sum, &byte| sum << 8 | byte as usize)
    };
    let width = if number(MAGIC.len(), 4) < 7500 { 4 } else { 8 };
    let (mut at, mut open, mut found) = (MAGIC.len() + 4, Vec::<(usize, String)>::new(), Vec::new());
    loop {
        open.retain(|(end, _)| *end > at);
        let (end, length, name_length) =
            (number(at, width), number(at + 2 * width, width), number(at + 3 * width, 1));
        at += 3 * width + 1;
        if end == 0 && open.is_empty() {
            return found;
        } else if end > 0 {
            open.push((end, String::from_utf8_lossy(&bytes[at..][..name_length]).into_owned()));
            let path: Vec<&str> = open.iter().map(|(_, name)| name.as_str()).collect();
            found.push((path.join("/"), bytes[at + name_length..][..length].to_vec()));
            at += name_length + length;
        }
    }
}

/// `text` with more objects and connections.
pub fn with(text: &str, objects: &str, connections: &str) -> String {
    text.replace("}\nConnections:  {", &format!("{objects}\n}}\nConnections:  {{\n{connections}"))
}

/// The text of a curve whose keys are at `seconds`. `flags` are 4 for linear keys and 2 for stepped ones.
pub fn curve(id: u32, seconds: &[f64], values: &[f64], flags: u32) -> String {
    let ticks: Vec<f64> = seconds.iter().map(|time| (time * 46_186_158_000.0).round()).collect();
    let arrays: [(&str, &[f64]); 5] = [
        ("KeyTime", &ticks),
        ("KeyValueFloat", values),
        ("KeyAttrFlags", &[flags.into()]),
        ("KeyAttrDataFloat", &[0.0; 4]),
        ("KeyAttrRefCount", &[seconds.len() as f64]),
    ];
    let spelt = arrays.map(|(name, numbers)| {
        let words: Vec<String> = numbers.iter().map(f64::to_string).collect();
        format!("{name}: *{} {{\na: {}\n}}\n", words.len(), words.join(","))
    });
    format!("AnimationCurve: {id}, \"AnimCurve::\", \"\" {{\n{}}}\n", spelt.concat())
}

/// The file as ufbx reads it, with nothing converted.
pub fn scene(bytes: &[u8]) -> ufbx::SceneRoot {
    ufbx::load_memory(bytes, Default::default()).unwrap()
}
