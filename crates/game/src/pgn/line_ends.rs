//! Line ends, whichever system wrote them.

use std::io::{self, Read};

/// A reader that turns each CR and each CRLF into LF.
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
        let count = self.source.read(buffer)?;
        let mut kept = 0;
        for index in 0..count {
            let byte = buffer[index];
            let ends_crlf = self.previous == b'\r' && byte == b'\n';
            self.previous = byte;
            if !ends_crlf {
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
        }
        if count > 0 && kept == 0 { self.read(buffer) } else { Ok(kept) }
    }
}
