//! Finds the arrays in a pickled dictionary, as `numpy.save` writes one.
//!
//! A pickle is a program that names functions to call. This reader calls nothing: it only notes
//! what would be called, and with what, and then looks for the shape that NumPy gives an array.

use std::collections::HashMap;
use std::ops::Range;

use super::array::{Array, Scalar};

/// Dictionaries of arrays take a few dozen steps for each array. Long lists of Python numbers take more.
const MOST_STEPS: usize = 1_000_000;
const MOST_AXES: usize = 8;

/// An index into the items. They refer to one another by index, so a circle costs nothing.
type Id = usize;

enum Item {
    /// Its type, and where it lies.
    Number(&'static str, usize),
    Flag(bool),
    /// Text or bytes.
    Data(Range<usize>),
    /// A tuple or a list, or a dictionary's keys and values in turn.
    List(Vec<Id>),
    /// The last part of a function's or a class's name.
    Name(Range<usize>),
    Call {
        function: Id,
        arguments: Id,
        state: Option<Id>,
    },
    Nothing,
}

/// The arrays and numbers of the dictionary whose pickle starts at `start`.
pub(super) fn arrays(bytes: &[u8], start: usize) -> Option<Vec<Array>> {
    let mut pickle = Pickle { bytes, at: start, ..Pickle::default() };
    let top = pickle.run()?;
    // It is the one element of an array of objects.
    let [.., elements] = pickle.list(pickle.call(top, "_reconstruct")?.1?)? else { return None };
    let &[dictionary] = pickle.list(*elements)? else { return None };
    let entry =
        |&[key, value]: &[Id; 2]| Some(Array { key: pickle.text(key)?.to_owned(), ..pickle.array(value)? });
    Some(pickle.list(dictionary)?.as_chunks().0.iter().filter_map(entry).collect::<Vec<_>>())
        .filter(|found| !found.is_empty())
}

#[derive(Default)]
struct Pickle<'a> {
    bytes: &'a [u8],
    at: usize,
    items: Vec<Item>,
    stack: Vec<Id>,
    /// Heights of the stack.
    marks: Vec<usize>,
    memo: HashMap<usize, Id>,
}

impl Pickle<'_> {
    /// Follows the instructions of protocols 2 to 5 that plain data needs, and gives up at any other.
    fn run(&mut self) -> Option<Id> {
        for _ in 0..MOST_STEPS {
            match self.count(1)? as u8 {
                b'.' => return self.stack.pop(),
                // The protocol, and the length of a frame.
                0x80 => _ = self.take(1)?,
                0x95 => _ = self.take(8)?,
                b'(' => self.marks.push(self.stack.len()),
                code @ (b'q' | b'r' | 0x94) => {
                    let slot = if code == 0x94 {
                        self.memo.len()
                    } else {
                        self.count(if code == b'q' { 1 } else { 4 })?
                    };
                    self.memo.insert(slot, *self.stack.last()?);
                }
                code @ (b'h' | b'j') => {
                    let slot = self.count(if code == b'h' { 1 } else { 4 })?;
                    self.stack.push(*self.memo.get(&slot)?);
                }
                code @ (b'a' | b's' | b'e' | b'u') => {
                    let added = match code {
                        b'a' => self.pop(1)?,
                        b's' => self.pop(2)?,
                        _ => self.pop_to_mark()?,
                    };
                    if let Item::List(list) = &mut self.items[*self.stack.last()?] {
                        list.extend(added);
                    }
                }
                b'b' => {
                    let given = self.stack.pop();
                    if let Item::Call { state, .. } = &mut self.items[*self.stack.last()?] {
                        *state = given;
                    }
                }
                code => {
                    let item = self.new_item(code)?;
                    self.stack.push(self.items.len());
                    self.items.push(item);
                }
            }
        }
        None
    }

    fn new_item(&mut self, code: u8) -> Option<Item> {
        Some(match code {
            b'N' => Item::Nothing,
            0x88 | 0x89 => Item::Flag(code == 0x88),
            b'K' => Item::Number("<u1", self.take(1)?.start),
            b'M' => Item::Number("<u2", self.take(2)?.start),
            b'J' => Item::Number("<i4", self.take(4)?.start),
            b'G' => Item::Number(">f8", self.take(8)?.start),
            // An integer of any length.
            0x8a => self.counted(1).map(|_| Item::Nothing)?,
            b'C' | b'U' | 0x8c => Item::Data(self.counted(1)?),
            b'B' | b'T' | b'X' => Item::Data(self.counted(4)?),
            0x8d | 0x8e | 0x96 => Item::Data(self.counted(8)?),
            b')' | b']' | b'}' => Item::List(Vec::new()),
            0x85..=0x87 => Item::List(self.pop(usize::from(code - 0x84))?),
            b't' => Item::List(self.pop_to_mark()?),
            b'c' => Item::Name(self.line().and_then(|_module| self.line())?),
            0x93 => {
                let name = self.pop(2)?[1];
                Item::Name(self.data(name)?)
            }
            b'R' | 0x81 => self.pop(2).map(|parts| Item::Call {
                function: parts[0],
                arguments: parts[1],
                state: None,
            })?,
            _ => return None,
        })
    }

    fn take(&mut self, length: usize) -> Option<Range<usize>> {
        let end = self.at.checked_add(length).filter(|&end| end <= self.bytes.len())?;
        Some(std::mem::replace(&mut self.at, end)..end)
    }

    fn count(&mut self, width: usize) -> Option<usize> {
        let place = self.take(width)?;
        self.bytes[place].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)).try_into().ok()
    }

    fn counted(&mut self, width: usize) -> Option<Range<usize>> {
        self.count(width).and_then(|length| self.take(length))
    }

    fn line(&mut self) -> Option<Range<usize>> {
        let line = self.take(memchr::memchr(b'\n', &self.bytes[self.at..])? + 1)?;
        Some(line.start..line.end - 1)
    }

    fn pop(&mut self, count: usize) -> Option<Vec<Id>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn pop_to_mark(&mut self) -> Option<Vec<Id>> {
        let height = self.marks.pop()?;
        self.pop(self.stack.len().checked_sub(height)?)
    }

    fn data(&self, id: Id) -> Option<Range<usize>> {
        if let Item::Data(place) = &self.items[id] { Some(place.clone()) } else { None }
    }

    /// Keys and types are short. One long text, used over and over, would fill the memory.
    fn text(&self, id: Id) -> Option<&str> {
        str::from_utf8(&self.bytes[self.data(id).filter(|place| place.len() <= usize::from(u8::MAX))?]).ok()
    }

    fn list(&self, id: Id) -> Option<&[Id]> {
        if let Item::List(list) = &self.items[id] { Some(list) } else { None }
    }

    /// The arguments and the state of a call of `name`.
    fn call(&self, id: Id, name: &str) -> Option<(&[Id], Option<Id>)> {
        let Item::Call { function, arguments, state } = self.items[id] else { return None };
        let is_named =
            matches!(&self.items[function], Item::Name(own) if self.bytes[own.clone()] == *name.as_bytes());
        self.list(arguments).filter(|_| is_named).map(|arguments| (arguments, state))
    }

    fn scalar(&self, id: Id) -> Option<Scalar> {
        let (arguments, state) = self.call(id, "dtype")?;
        let byte_order = self.text(*self.list(state?)?.get(1)?)?;
        Scalar::parse(&format!("{byte_order}{}", self.text(*arguments.first()?)?))
    }

    fn length(&self, id: Id) -> Option<usize> {
        let Item::Number(description, at) = self.items[id] else { return None };
        Some(Scalar::parse(description)?.get(&self.bytes[at..])? as usize)
    }

    /// A number counts as an array with no axes.
    fn array(&self, id: Id) -> Option<Array> {
        if let Item::Number(description, at) = self.items[id] {
            return Array::new(Scalar::parse(description)?, &[], false, at..self.bytes.len());
        }
        if let Some((&[scalar, data], _)) = self.call(id, "scalar") {
            return Array::new(self.scalar(scalar)?, &[], false, self.data(data)?);
        }
        let &[_, shape, scalar, is_fortran, data] = self.list(self.call(id, "_reconstruct")?.1?)? else {
            return None;
        };
        let shape = self.list(shape).filter(|shape| shape.len() <= MOST_AXES)?;
        let shape: Vec<usize> = shape.iter().map(|&length| self.length(length)).collect::<Option<_>>()?;
        Array::new(
            self.scalar(scalar)?,
            &shape,
            matches!(self.items[is_fortran], Item::Flag(true)),
            self.data(data)?,
        )
    }
}
