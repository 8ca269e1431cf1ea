//! Pixels to files: PNG, GIF, and MP4 through ffmpeg.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::ops::RangeInclusive;
use std::process::{Child, Command, Stdio};

use super::gif_colors;
use crate::formats::OutputFile;

/// `pixels` are sRGB and alpha, row by row.
pub fn write_png(out: impl Write, [width, height]: [u32; 2], pixels: &[u8]) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MovieFormat {
    Gif,
    Mp4,
}

impl MovieFormat {
    /// In frames a second. Browsers play a GIF with more than 50 slowly.
    pub fn rates(self) -> RangeInclusive<f64> {
        1.0..=if self == Self::Gif { 50.0 } else { 240.0 }
    }

    pub fn usual_rate(self) -> f64 {
        if self == Self::Gif { 25.0 } else { 60.0 }
    }
}

/// A file that frames are added to.
pub enum Movie {
    Gif { encoder: gif::Encoder<OutputFile>, size: [u16; 2], frame_seconds: f64, frames: u64 },
    Mp4 { ffmpeg: Ffmpeg, file: OutputFile },
}

impl Movie {
    /// `rate` is one of the format's [`rates`](MovieFormat::rates).
    pub fn begin(format: MovieFormat, file: OutputFile, size: [u32; 2], rate: f64) -> io::Result<Self> {
        match format {
            MovieFormat::Gif => Self::gif(file, size, rate.recip()),
            MovieFormat::Mp4 => Ok(Self::Mp4 { ffmpeg: Ffmpeg::start(&file, size, rate)?, file }),
        }
    }

    fn gif(file: OutputFile, [width, height]: [u32; 2], frame_seconds: f64) -> io::Result<Self> {
        let size = [width.try_into().map_err(io::Error::other)?, height.try_into().map_err(io::Error::other)?];
        let mut encoder = gif::Encoder::new(file, size[0], size[1], &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self::Gif { encoder, size, frame_seconds, frames: 0 })
    }

    pub fn add_frame(&mut self, pixels: Vec<u8>) -> io::Result<()> {
        match self {
            Self::Gif { encoder, size: [width, height], frame_seconds, frames } => {
                // Delays are whole hundredths, so they take turns to keep the true speed.
                let hundredths = |frames: u64| (frames as f64 * *frame_seconds * 100.0).round();
                let delay = (hundredths(*frames + 1) - hundredths(*frames)) as u16;
                *frames += 1;
                let (palette, indices) = gif_colors::reduce(&pixels);
                let frame =
                    gif::Frame { delay, ..gif::Frame::from_palette_pixels(*width, *height, indices, palette, None) };
                encoder.write_frame(&frame).map_err(io::Error::other)
            }
            Self::Mp4 { ffmpeg, .. } => ffmpeg.feed(&pixels),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Gif { encoder, .. } => encoder.into_inner().map_err(io::Error::other)?.finish(),
            Self::Mp4 { mut ffmpeg, file } => ffmpeg.wait().and_then(|()| file.finish()),
        }
    }
}

/// What ffmpeg does to each frame.
const FILTERS: [&str; 3] = [
    // Most players need 4:2:0, and that needs even sides.
    "pad=ceil(iw/2)*2:ceil(ih/2)*2",
    "scale=out_color_matrix=bt709",
    // The pixels are sRGB, and a player guesses whatever is not stated. The encoder copies these from the frames.
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1",
];

pub struct Ffmpeg {
    child: Child,
    /// Its messages. A pipe could fill up and stall it.
    log: File,
}

impl Ffmpeg {
    fn start(file: &OutputFile, [width, height]: [u32; 2], fps: f64) -> io::Result<Self> {
        // The prefix keeps ffmpeg from taking a part of the path for a protocol or an option.
        let mut target = std::ffi::OsString::from("file:");
        target.push(file.temporary_path().ok_or_else(|| io::Error::other("an MP4 needs a plain file"))?);
        let log = tempfile::tempfile()?;
        let mut command = Command::new("ffmpeg");
        command
            .args(["-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format", "rgba"])
            .args(["-video_size", &format!("{width}x{height}"), "-framerate", &format!("{fps:.3}"), "-i", "pipe:"])
            .args(["-vf", &FILTERS.join(","), "-pix_fmt", "yuv420p"])
            // Without libx264, which ignores this, ffmpeg takes its MPEG-4 encoder, whose default is 200 kb/s.
            .args(["-q:v", "2"])
            .args(["-movflags", "+faststart+write_colr", "-f", "mp4"])
            .arg(target)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(log.try_clone()?);
        // Ctrl-C must reach only carom, which then lets ffmpeg finish the file.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            // Windows sends Ctrl-C and Ctrl-Break to all who share a console. This gives ffmpeg its own, hidden.
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        let child = command.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                io::Error::other("an MP4 needs ffmpeg, which is not on the PATH: install it, or write a .gif")
            }
            _ => io::Error::other(format!("ffmpeg cannot be started: {error}")),
        })?;
        Ok(Self { child, log })
    }

    fn feed(&mut self, pixels: &[u8]) -> io::Result<()> {
        let written = self.child.stdin.as_mut().map_or(Ok(()), |input| input.write_all(pixels));
        // If it has stopped reading, its own message says why.
        written.or_else(|error| self.wait().and(Err(error)))
    }

    fn wait(&mut self) -> io::Result<()> {
        let status = self.child.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut messages = Vec::new();
        self.log.rewind()?;
        (&self.log).take(2000).read_to_end(&mut messages)?;
        Err(io::Error::other(format!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(&messages).trim())))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // It must not go on writing a file that is being thrown away. If it has already ended, this does nothing.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
