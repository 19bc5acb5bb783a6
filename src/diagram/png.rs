//! A diagram as a PNG, for mail programs, many of which drop SVG.

use ::png::{ColorType, DeflateCompression, Encoder, EncodingError, Filter};

use super::{
    Diagram,
    tile::{FRAME, PALETTE, SQUARE, Tile},
};

impl Diagram {
    /// The width and the height of [`Diagram::png`], in pixels.
    pub fn png_side(&self) -> usize {
        usize::from(self.size) * SQUARE + 2 * FRAME
    }

    /// The board in a frame that names its files and ranks.
    pub fn png(&self) -> Vec<u8> {
        let (size, side) = (usize::from(self.size), self.png_side());
        let mut pixels = vec![0; side * side];
        let mut put = |tile: Tile, x: usize, y: usize| {
            for (row, line) in tile.pixels().chunks(tile.side()).enumerate() {
                pixels[(y + row) * side + x..][..line.len()].copy_from_slice(line);
            }
        };
        let inset = (SQUARE - FRAME) / 2;
        for (i, square) in self.squares().enumerate() {
            let (column, row) = (i % size, i / size);
            let (x, y) = (FRAME + column * SQUARE, FRAME + row * SQUARE);
            put(
                Tile::Square { dark: square.is_dark(), layers: self.layers(square).collect() },
                x,
                y,
            );
            if column == 0 {
                put(Tile::Name(square.rank_name()), 0, y + inset);
            }
            if row == size - 1 {
                put(Tile::Name(square.file_name()), x + inset, side - FRAME);
            }
        }
        encode(&pixels, side as u32)
            .expect("the pixels fill the picture, and memory takes any write")
    }
}

fn encode(pixels: &[u8], side: u32) -> Result<Vec<u8>, EncodingError> {
    let mut png = Vec::new();
    let mut encoder = Encoder::new(&mut png, side, side);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(PALETTE.as_flattened());
    // Most pixels are the same as the one above, so this leaves long runs, which deflate quickly.
    encoder.set_filter(Filter::Up);
    encoder.set_deflate_compression(DeflateCompression::Level(2));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(png)
}
