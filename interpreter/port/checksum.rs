//! A checksum on the first line of a port, which shows whether anyone has changed it since.

const LEAD: &str = " Checksum ";

/// FNV-1a. Line ends do not count, since an editor or git may change only those.
fn checksum<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let bytes = lines.flat_map(|line| line.bytes().chain([b'\n']));
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}.", bytes.fold(0x811c_9dc5, step))
}

pub fn add_to(lines: &mut [(String, Option<usize>)]) {
    let sum = checksum(lines.iter().map(|line| &line.0[..]));
    lines[0].0.extend([LEAD, &sum]);
}

/// Whether a text is a port as the translator wrote it.
pub fn is_untouched(text: &str) -> bool {
    let mut lines = text.lines();
    let first = lines.next().and_then(|first| first.rsplit_once(LEAD));
    first.is_some_and(|(head, sum)| checksum([head].into_iter().chain(lines)) == sum)
}
