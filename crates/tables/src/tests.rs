//! Tables written and read back, sound and spoilt.

use std::io::{self, Write};

use polars::prelude::{ParquetWriter, df};
use quintain_results::{About, Column, ColumnSpec, FORMAT_VERSION, Table};

use crate::{Reader, Unreadable, Writer, metadata};

fn about() -> About {
    About {
        version: "0.1.0".into(),
        title: "Ωμέγα".into(),
        seed: u64::MAX,
        scenario: "[roll]\nexpression = \"2d6\"\n".into(),
        rules: vec![("wounds".into(), "stat wounds = 3".into()), ("era".into(), String::new())],
        ..About::default()
    }
}

fn table(rows: std::ops::Range<i64>) -> Table {
    let each = || rows.clone().map(|row| (row % 7 != 3).then_some(row));
    let columns = [
        ("shield", Column::Bool(each().map(|row| Some(row? % 2 == 0)).collect())),
        ("rogue.skill", Column::Int(each().collect())),
        ("win_a", Column::Real(each().map(|row| Some(1.0 / (row? + 1) as f64)).collect())),
        ("weapon", Column::Text(each().map(|row| Some(format!("épée of {}", row? / 9).into())).collect())),
    ];
    let spec = |name, column: &Column| ColumnSpec::key(name, column.holds()).labelled("{a}’s");
    Table { columns: columns.map(|(name, column)| (spec(name, &column).into(), column)).into() }
}

fn bytes(table: Table) -> Vec<u8> {
    Writer::new(Vec::new(), table).unwrap().finish(&about()).unwrap()
}

fn open(bytes: &[u8]) -> Result<Reader, Unreadable> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    Reader::new(file)
}

#[test]
fn every_type_comes_back_with_its_nulls_and_what_made_it() {
    for rows in [0, 1, 20, 300] {
        let reader = open(&bytes(table(0..rows))).unwrap();
        assert_eq!(reader.read(0..usize::MAX).unwrap(), table(0..rows));
        assert_eq!(reader.about(), &about());
    }
}

#[test]
fn a_file_does_not_depend_on_how_its_rows_arrived() {
    let mut writer = Writer::new(Vec::new(), table(0..5)).unwrap();
    writer.append(&table(5..131_000)).unwrap();
    writer.append(&table(131_000..131_100)).unwrap();
    let streamed = writer.finish(&about()).unwrap();
    assert!(streamed == bytes(table(0..131_100)));
    let across_two_groups = open(&streamed).unwrap().read(131_060..131_080).unwrap();
    assert_eq!(across_two_groups, table(131_060..131_080));
}

#[test]
fn a_full_disk_is_reported_as_one() {
    #[derive(Debug)]
    struct Full;
    impl Write for Full {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::StorageFull.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let error = Writer::new(Full, table(0..20)).unwrap().finish(&about()).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::StorageFull);
}

#[test]
fn a_strangers_file_is_refused() {
    let mut file = Vec::new();
    ParquetWriter::new(&mut file).finish(&mut df!("price" => [1.5f32]).unwrap()).unwrap();
    assert_eq!(open(&file).err(), Some(Unreadable::Foreign));
}

#[test]
fn a_newer_format_is_refused() {
    let mut pairs = metadata::encode(&about(), &table(0..0));
    pairs[0].value = Some((FORMAT_VERSION + 1).to_string());
    assert_eq!(metadata::decode(&pairs), Err(Unreadable::Newer { format: FORMAT_VERSION + 1 }));
}

#[test]
fn a_file_cut_short_is_refused() {
    let whole = bytes(table(0..20));
    for length in (0..whole.len()).step_by(13) {
        assert_eq!(open(&whole[..length]).err(), Some(Unreadable::Damaged));
    }
}

#[test]
fn a_file_with_any_byte_spoilt_is_refused() {
    let whole = bytes(table(0..20));
    for at in 0..whole.len() {
        let mut spoilt = whole.clone();
        spoilt[at] ^= 1 << (at % 8);
        assert!(open(&spoilt).is_err(), "byte {at}");
    }
}
