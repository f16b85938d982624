//! What changes a clip before it is solved.

pub(crate) mod provoke;
