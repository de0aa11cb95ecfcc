//! From a picture to the grid and what stands on it.
//!
//! ```no_run
//! let scan = jipu::vision::scan(&jipu::source::Frame::open("samples/photo.jpg")?)?;
//! println!("{}", scan.setup);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod cache;
#[cfg(target_arch = "x86_64")]
mod convolution;
#[cfg(feature = "server")]
mod crop;
mod error;
mod eye;
mod fit;
mod flow;
mod follow;
mod grid;
mod lattice;
mod locate;
#[cfg(feature = "server")]
mod lookout;
mod marks;
mod memory;
mod nets;
mod overlay;
mod patch;
mod plane;
mod read;
mod room;
mod scan;
mod survey;
#[cfg(test)]
mod tests;
mod warp;
mod window;

pub use advice::Advice;
#[cfg(feature = "server")]
pub(crate) use crop::Crop;
pub use error::VisionError;
pub(crate) use eye::Eye;
pub use grid::Corners;
#[cfg(feature = "server")]
pub(crate) use lookout::{Lookout, Sought};
pub(crate) use overlay::Overlay;
pub(crate) use room::{MAX_BOARDS, Room};
pub(crate) use scan::scan_all;
pub use scan::{Scan, scan, scan_at};
pub(crate) use window::Window;

/// Whether these corners go round a board.
pub(crate) fn corners_are_usable(corners: &Corners) -> bool {
    grid::Grid::from_corners(corners, 1.0).is_some()
}
