//! What can be written inside a statement: fields, names, numbers, times, texts and expressions.
//!
//! Nothing here knows a keyword. The files can be read in this order, since each imports only from
//! those before it: `lexer`, `constants`, `field`, `number`, `expression`, and then the rest.

mod constants;
mod ease;
mod expression;
mod field;
mod file_name;
pub mod lexer;
mod name;
mod number;
mod object;
mod text;
mod time;
mod value;

pub use constants::{ConstantScope, Constants, Counter, DEFAULT_FPS};
pub use ease::{EaseCall, ease, is_ease};
pub use expression::{expression, parse_expression};
pub use field::{Field, drop_trailing_empty};
pub use file_name::{file_field, is_drive_and_path, quoted_if_needed, split_file_name};
pub use name::{Name, evaluate_indices, family_of, identifier, is_dotted_name, name};
pub use number::plain_number;
pub use object::object_name;
pub use text::{TextPiece, literal_text, text_pieces};
pub use time::{Time, duration, frame, parse_time, seconds, time};
pub use value::{count, number, number_in, parse_value, positive, range, value, whole_number_in};
