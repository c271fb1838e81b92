//! The file from which POV-Ray continues a render that was stopped.
//!
//! It lists the blocks that are done, and POV-Ray traces only the others. So it can choose any set
//! of blocks, where the options can choose only a rectangle. A POV-Ray that cannot read the file
//! traces them all, which does no harm.

use crate::render::blocks::BlockMask;

pub const EXTENSION: &str = "pov-state";
/// The options that make POV-Ray read the file, and number the blocks row by row.
pub const ARGUMENTS: [&str; 3] = ["+C", "Render_Pattern=0", "Render_Block_Step=0"];

const SIGNATURE: &[u8] = b"POV-Ray Render State File\0\0\x000001";
const HEADER_LENGTH: usize = 512;

/// A file which says that all but the traced `blocks` are done. It has no pixels for them.
pub fn skipping_all_but(blocks: &BlockMask) -> Vec<u8> {
    let mut file = SIGNATURE.to_vec();
    file.resize(HEADER_LENGTH, 0);
    for number in blocks.skipped() {
        // An object of two items: the kind of message, which is none, and the block's number.
        let mut object = b"OBJE\0\0\0\x02MIDETYPE\0\0\0\x04NULLPiIdINT4\0\0\0\x04".to_vec();
        object.extend((number as u32).to_be_bytes());

        file.extend(b"POVRAYMS\0\0\x03\x70");
        file.extend((object.len() as u32).to_be_bytes());
        file.extend(b"RAWS");
        file.extend(object);
    }
    file
}
