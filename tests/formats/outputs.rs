//! What is written, and where.

use footlock::anim::ContactMark;
use footlock::formats;

#[test]
fn a_name_that_a_spreadsheet_would_run_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    let cell_of = |foot: &str| {
        let mark = ContactMark { foot: foot.into(), start: 0.0, end: 1.0, intended: false };
        formats::write_contacts(&[mark], &path, true).unwrap();
        csv::Reader::from_path(&path).unwrap().records().next().unwrap().unwrap()[0].to_owned()
    };
    for name in ["=1+1", " =1+1", "\n=1+1", " \r\n\t@SUM(A1)", "\u{a0}-1", "\u{feff}+1", "＝1", "\tleft"] {
        assert_eq!(cell_of(name), format!("'{name}"));
    }
    for name in ["left", " left", "a=b"] {
        assert_eq!(cell_of(name), name);
    }
}
