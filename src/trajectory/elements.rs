//! The chemical elements, and what kind of atom a file's label means.

use xxhash_rust::xxh3::xxh3_64;

/// What kind of atom one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Species {
    Element(AtomicNumber),
    /// A numbered type that names no element.
    Type(u32),
    /// A word that is no element's symbol, by its hash.
    Label(u32),
}

/// The number of an element that kf knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AtomicNumber(u8);

pub struct Element {
    pub symbol: &'static str,
    /// Its covalent radius in ångströms, as Cordero and others gave it in 2008.
    pub radius: f64,
    /// The colour that Jmol gives it, as `0xRRGGBB`.
    pub colour: u32,
}

impl Element {
    const fn new(symbol: &'static str, radius: f64, colour: u32) -> Self {
        Self { symbol, radius, colour }
    }
}

impl AtomicNumber {
    pub fn new(number: u32) -> Option<Self> {
        let is_known = (1..=ELEMENTS.len()).contains(&(number as usize));
        if is_known { Some(Self(number as u8)) } else { None }
    }

    /// The element with this symbol, in any letter case.
    pub fn of_symbol(symbol: &str) -> Option<Self> {
        let index = ELEMENTS.iter().position(|known| known.symbol.eq_ignore_ascii_case(symbol))?;
        Self::new(index as u32 + 1)
    }

    pub fn element(self) -> &'static Element {
        &ELEMENTS[usize::from(self.0) - 1]
    }
}

impl Species {
    /// What a label such as `Cu`, `C12` or `water` means.
    pub(super) fn of_label(label: &str) -> Self {
        let symbol = label.trim_end_matches(|last: char| last.is_ascii_digit() || last == '_');
        match AtomicNumber::of_symbol(symbol) {
            Some(number) => Self::Element(number),
            None => Self::Label(xxh3_64(label.as_bytes()) as u32),
        }
    }
}

/// The elements from hydrogen to curium, in order.
#[rustfmt::skip]
static ELEMENTS: [Element; 96] = [
    Element::new("H", 0.31, 0xFFFFFF), Element::new("He", 0.28, 0xD9FFFF),
    Element::new("Li", 1.28, 0xCC80FF), Element::new("Be", 0.96, 0xC2FF00),
    Element::new("B", 0.84, 0xFFB5B5), Element::new("C", 0.76, 0x909090),
    Element::new("N", 0.71, 0x3050F8), Element::new("O", 0.66, 0xFF0D0D),
    Element::new("F", 0.57, 0x90E050), Element::new("Ne", 0.58, 0xB3E3F5),
    Element::new("Na", 1.66, 0xAB5CF2), Element::new("Mg", 1.41, 0x8AFF00),
    Element::new("Al", 1.21, 0xBFA6A6), Element::new("Si", 1.11, 0xF0C8A0),
    Element::new("P", 1.07, 0xFF8000), Element::new("S", 1.05, 0xFFFF30),
    Element::new("Cl", 1.02, 0x1FF01F), Element::new("Ar", 1.06, 0x80D1E3),
    Element::new("K", 2.03, 0x8F40D4), Element::new("Ca", 1.76, 0x3DFF00),
    Element::new("Sc", 1.70, 0xE6E6E6), Element::new("Ti", 1.60, 0xBFC2C7),
    Element::new("V", 1.53, 0xA6A6AB), Element::new("Cr", 1.39, 0x8A99C7),
    Element::new("Mn", 1.39, 0x9C7AC7), Element::new("Fe", 1.32, 0xE06633),
    Element::new("Co", 1.26, 0xF090A0), Element::new("Ni", 1.24, 0x50D050),
    Element::new("Cu", 1.32, 0xC88033), Element::new("Zn", 1.22, 0x7D80B0),
    Element::new("Ga", 1.22, 0xC28F8F), Element::new("Ge", 1.20, 0x668F8F),
    Element::new("As", 1.19, 0xBD80E3), Element::new("Se", 1.20, 0xFFA100),
    Element::new("Br", 1.20, 0xA62929), Element::new("Kr", 1.16, 0x5CB8D1),
    Element::new("Rb", 2.20, 0x702EB0), Element::new("Sr", 1.95, 0x00FF00),
    Element::new("Y", 1.90, 0x94FFFF), Element::new("Zr", 1.75, 0x94E0E0),
    Element::new("Nb", 1.64, 0x73C2C9), Element::new("Mo", 1.54, 0x54B5B5),
    Element::new("Tc", 1.47, 0x3B9E9E), Element::new("Ru", 1.46, 0x248F8F),
    Element::new("Rh", 1.42, 0x0A7D8C), Element::new("Pd", 1.39, 0x006985),
    Element::new("Ag", 1.45, 0xC0C0C0), Element::new("Cd", 1.44, 0xFFD98F),
    Element::new("In", 1.42, 0xA67573), Element::new("Sn", 1.39, 0x668080),
    Element::new("Sb", 1.39, 0x9E63B5), Element::new("Te", 1.38, 0xD47A00),
    Element::new("I", 1.39, 0x940094), Element::new("Xe", 1.40, 0x429EB0),
    Element::new("Cs", 2.44, 0x57178F), Element::new("Ba", 2.15, 0x00C900),
    Element::new("La", 2.07, 0x70D4FF), Element::new("Ce", 2.04, 0xFFFFC7),
    Element::new("Pr", 2.03, 0xD9FFC7), Element::new("Nd", 2.01, 0xC7FFC7),
    Element::new("Pm", 1.99, 0xA3FFC7), Element::new("Sm", 1.98, 0x8FFFC7),
    Element::new("Eu", 1.98, 0x61FFC7), Element::new("Gd", 1.96, 0x45FFC7),
    Element::new("Tb", 1.94, 0x30FFC7), Element::new("Dy", 1.92, 0x1FFFC7),
    Element::new("Ho", 1.92, 0x00FF9C), Element::new("Er", 1.89, 0x00E675),
    Element::new("Tm", 1.90, 0x00D452), Element::new("Yb", 1.87, 0x00BF38),
    Element::new("Lu", 1.87, 0x00AB24), Element::new("Hf", 1.75, 0x4DC2FF),
    Element::new("Ta", 1.70, 0x4DA6FF), Element::new("W", 1.62, 0x2194D6),
    Element::new("Re", 1.51, 0x267DAB), Element::new("Os", 1.44, 0x266696),
    Element::new("Ir", 1.41, 0x175487), Element::new("Pt", 1.36, 0xD0D0E0),
    Element::new("Au", 1.36, 0xFFD123), Element::new("Hg", 1.32, 0xB8B8D0),
    Element::new("Tl", 1.45, 0xA6544D), Element::new("Pb", 1.46, 0x575961),
    Element::new("Bi", 1.48, 0x9E4FB5), Element::new("Po", 1.40, 0xAB5C00),
    Element::new("At", 1.50, 0x754F45), Element::new("Rn", 1.50, 0x428296),
    Element::new("Fr", 2.60, 0x420066), Element::new("Ra", 2.21, 0x007D00),
    Element::new("Ac", 2.15, 0x70ABFA), Element::new("Th", 2.06, 0x00BAFF),
    Element::new("Pa", 2.00, 0x00A1FF), Element::new("U", 1.96, 0x008FFF),
    Element::new("Np", 1.90, 0x0080FF), Element::new("Pu", 1.87, 0x006BFF),
    Element::new("Am", 1.80, 0x545CF2), Element::new("Cm", 1.69, 0x785CE3),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_a_symbol_in_any_case_with_any_number() {
        let gold = Species::Element(AtomicNumber::new(79).unwrap());
        for label in ["Au", "AU", "au", "Au12"] {
            assert_eq!(Species::of_label(label), gold);
        }
        assert_ne!(Species::of_label("head"), Species::of_label("tail"));
    }
}
