//! The macro that turns the table of statements into types.

/// Defines `Keyword`, `Statement` and the methods of `Script` that list its statements by kind.
///
/// A row has the form `Variant(LineType) as method { Keyword => SPEC, ... }`. Each of its specs
/// parses to `LineType`, or to something that converts into it. A kind that never reaches a script's
/// list of statements has no `as method`.
macro_rules! statement_table {
    ($(
        $variant:ident($line:ty) $(as $method:ident)? { $($keyword:ident => $spec:path),+ $(,)? }
    )+) => {
        /// A word that starts a statement.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Keyword {
            $($($keyword,)+)+
        }

        /// A line that has been parsed.
        #[derive(Debug)]
        pub enum Statement {
            $($variant($line),)+
        }

        /// A statement, with the name that it defines, if it defines one.
        pub struct ParsedLine {
            pub statement: Statement,
            pub defined_name: Option<$crate::script::spec::DefinedName>,
        }

        impl Keyword {
            /// Every keyword, in the order of the table.
            pub const ALL: &[Self] = &[$($(Self::$keyword,)+)+];

            pub fn info(self) -> &'static $crate::script::spec::StatementInfo {
                match self {
                    $($(Self::$keyword => &$spec.info,)+)+
                }
            }

            /// The keyword as a script writes it.
            pub fn name(self) -> &'static str {
                self.info().keyword
            }

            /// Parses a line that starts with this keyword.
            #[allow(unreachable_code, reason = "the parsers of FOR and INCLUDE can only fail")]
            pub fn parse(
                self,
                line: &$crate::script::spec::Line<'_>,
            ) -> Result<ParsedLine, $crate::diagnostic::Diagnostic> {
                match self {
                    $($(Self::$keyword => {
                        let parsed = ($spec.parse)(line)?;
                        let defined_name = $spec.defined_name(&parsed);
                        Ok(ParsedLine { defined_name, statement: Statement::$variant(parsed.into()) })
                    })+)+
                }
            }
        }

        impl $crate::script::Script {
            $($(
                pub fn $method(&self) -> impl Iterator<Item = &$line> + Clone {
                    self.statements.iter().filter_map(|statement| match statement {
                        Statement::$variant(line) => Some(line),
                        _ => None,
                    })
                }
            )?)+
        }
    };
}

pub(super) use statement_table;
