//! Writes the bits of headers, and wraps them as NAL units.

use memchr::memmem;

/// In a NAL unit, this byte follows two zeros wherever the next would make them look like a start code.
const EMULATION_PREVENTION: u8 = 3;

#[derive(Default)]
pub struct BitWriter {
    bytes: Vec<u8>,
    length: usize,
}

impl BitWriter {
    pub fn flag(&mut self, is_set: bool) {
        self.bytes.resize(self.length / 8 + 1, 0);
        self.bytes[self.length / 8] |= u8::from(is_set) << (7 - self.length % 8);
        self.length += 1;
    }

    pub fn bits(&mut self, value: u32, length: u32) {
        for bit in (0..length).rev() {
            self.flag(value >> bit & 1 == 1);
        }
    }

    /// The Exp-Golomb code `ue(v)`.
    pub fn unsigned(&mut self, value: u32) {
        self.bits(value + 1, 2 * (value + 1).ilog2() + 1);
    }

    /// The Exp-Golomb code `se(v)`.
    pub fn signed(&mut self, value: i32) {
        self.unsigned(2 * value.unsigned_abs() - u32::from(value > 0));
    }

    /// Fills the last byte with this bit.
    pub fn padded_with(mut self, bit: bool) -> Vec<u8> {
        while !self.length.is_multiple_of(8) {
            self.flag(bit);
        }
        self.bytes
    }
}

/// Appends a NAL unit's bytes, with emulation prevention (section 7.4.1).
pub fn append_escaped(mut payload: &[u8], unit: &mut Vec<u8>) {
    let two_zeros = memmem::Finder::new(&[0, 0]);
    while let Some(start) = two_zeros.find(payload) {
        let (head, rest) = payload.split_at(start + 2);
        unit.extend_from_slice(head);
        if rest.first().is_some_and(|&next| next <= EMULATION_PREVENTION) {
            unit.push(EMULATION_PREVENTION);
        }
        payload = rest;
    }
    unit.extend_from_slice(payload);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_golomb_codes_are_those_of_the_standard() {
        let mut writer = BitWriter::default();
        writer.unsigned(0);
        writer.unsigned(3);
        writer.signed(1);
        writer.signed(-2);
        assert_eq!(writer.padded_with(true), [0b1001_0001, 0b0001_0111]);
    }

    #[test]
    fn no_start_code_survives_in_a_unit() {
        let mut unit = Vec::new();
        append_escaped(&[0, 0, 0, 0, 0, 1, 0, 0, 4, 0, 0, 3, 9], &mut unit);
        assert_eq!(unit, [0, 0, 3, 0, 0, 3, 0, 1, 0, 0, 4, 0, 0, 3, 3, 9]);
    }
}
