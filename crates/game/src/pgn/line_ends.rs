//! Line ends, whichever system wrote them.

use std::io::{self, Read};

/// Gives LF for CR and for CRLF.
pub struct LineFeeds<R> {
    source: R,
    previous: u8,
}

impl<R> LineFeeds<R> {
    pub fn new(source: R) -> Self {
        Self { source, previous: 0 }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, mut kept) = (self.source.read(buffer)?, 0);
        for index in 0..count {
            let byte = buffer[index];
            if (std::mem::replace(&mut self.previous, byte), byte) != (b'\r', b'\n') {
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
        }
        if count > 0 && kept == 0 { self.read(buffer) } else { Ok(kept) }
    }
}
