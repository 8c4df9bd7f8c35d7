//! Writes pages as a PDF, with its fonts embedded and its text searchable.

use std::collections::BTreeSet;
use std::rc::Rc;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{CidFontType, FontFlags, Predictor, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};

use super::blocks::PAGE;
use super::frame::Mark;
use super::{Font, Frame, Style};
use crate::raster::Raster;

/// Text is written as glyph numbers, which belong to no standard character set.
const GLYPH_NUMBERS: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

pub fn to_pdf(title: &str, pages: &[Frame]) -> Vec<u8> {
    let mut writer = Writer {
        pdf: Pdf::new(),
        next_id: Ref::new(1),
        pictures: Vec::new(),
        characters: Default::default(),
    };
    let [catalog, info, tree] = writer.ids();
    let kids: Vec<Ref> = pages.iter().map(|page| writer.page(page, tree)).collect();
    let fonts = Font::ALL.map(|font| (Name(font.name().as_bytes()), writer.font(font)));

    let Writer { mut pdf, pictures, .. } = writer;
    let mut tree_entry = pdf.pages(tree);
    tree_entry.count(kids.len() as i32).kids(kids).media_box(Rect::new(0.0, 0.0, PAGE[0], PAGE[1]));
    let mut resources = tree_entry.resources();
    resources.fonts().pairs(fonts);
    resources.x_objects().pairs(pictures.iter().map(|known| (known.name(), known.id)));
    resources.finish();
    tree_entry.finish();
    pdf.catalog(catalog).pages(tree).lang(TextStr("en"));
    pdf.document_info(info).title(TextStr(title));
    pdf.finish()
}

struct Writer {
    pdf: Pdf,
    next_id: Ref,
    /// Those written so far, so that one that is shown twice is stored once.
    pictures: Vec<Picture>,
    /// Those set so far, in each font.
    characters: [BTreeSet<char>; 3],
}

struct Picture {
    raster: Rc<Raster>,
    id: Ref,
    name: String,
}

impl Picture {
    fn name(&self) -> Name<'_> {
        Name(self.name.as_bytes())
    }
}

impl Writer {
    fn ids<const N: usize>(&mut self) -> [Ref; N] {
        std::array::from_fn(|_| self.next_id.bump())
    }

    fn page(&mut self, frame: &Frame, parent: Ref) -> Ref {
        let mut content = Content::new();
        for &([x, down], ref mark) in &frame.marks {
            let y = PAGE[1] - down;
            match *mark {
                Mark::Text(ref text, style) => self.text(&mut content, [x, y], text, style),
                Mark::Rule([width, height]) => {
                    content.set_fill_gray(0.0).rect(x, y, width, height).fill_nonzero();
                }
                Mark::Picture(ref raster, [width, height]) => {
                    content.save_state().transform([width, 0.0, 0.0, height, x, y]);
                    content.x_object(self.picture(raster).name()).restore_state();
                }
            }
        }
        let [page, contents] = self.ids();
        self.pdf.stream(contents, &deflate(&content.finish())).filter(Filter::FlateDecode);
        self.pdf.page(page).parent(parent).contents(contents);
        page
    }

    fn text(&mut self, content: &mut Content, [x, y]: [f32; 2], text: &str, style: Style) {
        self.characters[style.font as usize].extend(text.chars());
        content.set_fill_gray(style.grey).begin_text().next_line(x, y);
        content.set_font(Name(style.font.name().as_bytes()), style.size);
        let mut operation = content.show_positioned();
        let mut items = operation.items();
        for (glyph, kerning) in style.font.shape(text) {
            items.show(Str(&glyph.0.to_be_bytes()));
            if kerning != 0.0 {
                items.adjust(-kerning);
            }
        }
        items.finish();
        operation.finish();
        content.end_text();
    }

    fn picture(&mut self, raster: &Rc<Raster>) -> &Picture {
        if let Some(index) = self.pictures.iter().position(|old| Rc::ptr_eq(&old.raster, raster)) {
            return &self.pictures[index];
        }
        let [id] = self.ids();
        let width = raster.width as i32;
        let data = deflate(&differences(raster));
        let mut image = self.pdf.image_xobject(id, &data);
        image.width(width).height(raster.height as i32).bits_per_component(8).interpolate(true);
        image.color_space().device_rgb();
        image.filter(Filter::FlateDecode);
        image.decode_parms().predictor(Predictor::Tiff).colors(3).columns(width);
        image.finish();
        self.pictures.push(Picture { raster: raster.clone(), id, name: format!("P{}", id.get()) });
        &self.pictures[self.pictures.len() - 1]
    }

    fn font(&mut self, font: Font) -> Ref {
        let [composite, glyphs, descriptor, file, to_unicode] = self.ids();
        let name = Name(font.name().as_bytes());
        let face = font.face();
        self.pdf
            .type0_font(composite)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(to_unicode);

        let all = (0..face.number_of_glyphs()).map(ttf_parser::GlyphId);
        self.pdf
            .cid_font(glyphs)
            .subtype(CidFontType::Type0)
            .base_font(name)
            .system_info(GLYPH_NUMBERS)
            .font_descriptor(descriptor)
            .widths()
            .consecutive(0, all.map(|glyph| font.advance(glyph)));

        let ttf_parser::Rect { x_min, y_min, x_max, y_max } = face.global_bounding_box();
        self.pdf
            .font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SERIF | FontFlags::SYMBOLIC)
            .bbox(Rect::new(x_min.into(), y_min.into(), x_max.into(), y_max.into()))
            .italic_angle(face.italic_angle())
            .ascent(face.ascender().into())
            .descent(face.descender().into())
            .cap_height(face.capital_height().unwrap_or(face.ascender()).into())
            .stem_v(f32::from(face.weight().to_number()) / 5.0)
            .font_file3(file);
        self.pdf.stream(file, font.file()).pair(Name(b"Subtype"), Name(b"OpenType"));

        let mut characters = UnicodeCmap::new(Name(b"Custom"), GLYPH_NUMBERS);
        for &character in &self.characters[font as usize] {
            characters.pair(font.glyph(character).0, character);
        }
        self.pdf.cmap(to_unicode, &characters.finish());
        composite
    }
}

/// Each level less the one to its left, which compresses far better than the level itself.
fn differences(raster: &Raster) -> Vec<u8> {
    let rows = raster.levels.chunks(raster.width).map(<[[u8; 3]]>::as_flattened);
    rows.flat_map(|row| {
        let to_the_left = [0; 3].iter().chain(row);
        row.iter().zip(to_the_left).map(|(level, &left)| level.wrapping_sub(left))
    })
    .collect()
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec_zlib(bytes, 4)
}
