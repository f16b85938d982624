//! Keywords as the library's options.

use footlock::{Options, Pipeline, formats};
use pyo3::prelude::*;

use crate::contacts::{self, Flags};
use crate::errors::raised;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Choices {
    /// Each keyword with its value as text. A later one overrules an earlier.
    options: Vec<(String, String)>,
    /// Contacts that are given as arrays.
    contacts: Option<Flags>,
}

impl Choices {
    pub fn options(&self) -> PyResult<Options> {
        let mut options = Options::default();
        for (keyword, value) in &self.options {
            options.set(keyword, value).map_err(raised)?;
        }
        Ok(options)
    }

    pub fn apply(&self, document: formats::Document) -> PyResult<Pipeline> {
        let mut pipeline = self.options()?.apply(document).map_err(raised)?;
        if let Some(flags) = &self.contacts {
            contacts::give(&mut pipeline, flags)?;
        }
        Ok(pipeline)
    }
}
