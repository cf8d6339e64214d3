//! Between the core's vectors and NumPy's arrays. All integers cross as `int64`, as torch indexes.

use mmcore::Ragged;
use mmcore::database::LabelId;
use mmcore::term::Token;
use mmcore::term::{LemmaId, Theory};
use numpy::{Element, IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::Error;

pub type Integers<'py> = Bound<'py, PyArray1<i64>>;
pub type Floats<'py> = Bound<'py, PyArray1<f32>>;
pub type IntegersIn<'py> = PyReadonlyArray1<'py, i64>;
pub type FloatsIn<'py> = PyReadonlyArray1<'py, f32>;
/// The values and offsets of a [`Ragged`].
pub type Rows<'py> = (Integers<'py>, Integers<'py>);
pub type RowsIn<'py> = (IntegersIn<'py>, IntegersIn<'py>);

pub const BAD_OFFSETS: &str = "offsets must rise from zero to the number of values";

pub trait Integer: Copy {
    fn widen(self) -> i64;
}

impl Integer for u32 {
    fn widen(self) -> i64 {
        self.into()
    }
}

impl Integer for usize {
    fn widen(self) -> i64 {
        self as i64
    }
}

impl Integer for LabelId {
    fn widen(self) -> i64 {
        self.0.into()
    }
}

impl Integer for Token {
    fn widen(self) -> i64 {
        if self == Token::UNCONSTRAINED { -1 } else { self.0.into() }
    }
}

pub fn integers<T: Integer>(py: Python<'_>, values: impl IntoIterator<Item = T>) -> Integers<'_> {
    values.into_iter().map(T::widen).collect::<Vec<_>>().into_pyarray(py)
}

pub fn rows<T: Integer>(py: Python<'_>, ragged: Ragged<T>) -> Rows<'_> {
    copied_rows(py, &ragged)
}

pub fn copied_rows<'py, T: Integer>(py: Python<'py>, ragged: &Ragged<T>) -> Rows<'py> {
    (integers(py, ragged.values().iter().copied()), integers(py, ragged.offsets().iter().copied()))
}

pub fn copied<T: Element + Copy>(array: &PyReadonlyArray1<T>) -> Vec<T> {
    array.as_array().to_vec()
}

/// A number out of range becomes a token that no database has, which its reader then refuses.
pub fn tokens(array: &IntegersIn) -> Vec<Token> {
    array
        .as_array()
        .iter()
        .map(|&token| token.try_into().map_or(Token::UNCONSTRAINED, Token))
        .collect()
}

pub fn indices(array: &IntegersIn) -> Option<Vec<usize>> {
    array.as_array().iter().map(|&index| index.try_into().ok()).collect()
}

pub fn token_rows((values, offsets): &RowsIn) -> Option<Ragged<Token>> {
    Ragged::from_parts(tokens(values), indices(offsets)?)
}

pub fn well_formed_rows(rows: &RowsIn) -> PyResult<Ragged<Token>> {
    token_rows(rows).ok_or_else(|| Error::new_err(BAD_OFFSETS))
}

/// The assertions of typecode `|-` with these statement numbers.
pub fn lemma_ids(theory: &Theory, numbers: &IntegersIn) -> PyResult<Vec<LemmaId>> {
    let lemma = |&number: &i64| {
        let refusal = || format!("statement {number} is not an assertion that starts with `|-`");
        let lemma = number.try_into().ok().and_then(|number| theory.lemma_id(LabelId(number)));
        lemma.ok_or_else(|| Error::new_err(refusal()))
    };
    numbers.as_array().iter().map(lemma).collect()
}
