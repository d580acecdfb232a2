// Draws pages that are already laid out. The text arrives as data, so none of it is ever read as markup.
#let data = json(bytes(sys.inputs.data))
#set document(title: data.title)
#set page(
  width: data.width * 1pt,
  height: data.height * 1pt,
  margin: 0pt,
  foreground: if data.pages.len() > 1 {
    place(bottom + center, dy: -20pt, context text(9pt, counter(page).display()))
  },
)
#set text(font: data.fonts, lang: "ja", top-edge: 0.88em, bottom-edge: -0.12em, overhang: false, kerning: false)

#let square(size, body) = box(width: size, height: size, align(center + horizon, body))
#let small-kana = "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ".clusters()
#let draw(kind, glyph, size) = {
  let weight = if kind == "title" { 600 } else { 400 }
  if kind == "rule" {
    line(angle: 90deg, length: size, stroke: 0.5pt + luma(60%))
  } else if kind == "tateten" {
    square(size, line(angle: 90deg, length: size, stroke: 0.08 * size))
  } else if kind == "order" {
    place(circle(width: size, stroke: 0.04 * size))
    square(size, text(0.62 * size, glyph))
  } else if kind == "reference" {
    square(size, text(0.9 * size, glyph))
  } else if glyph in small-kana {
    // Their vertical forms would be drawn up against the character before.
    square(size, move(dx: 0.12 * size, dy: -0.12 * size, text(size, weight: weight, glyph)))
  } else {
    // The empty boxes keep punctuation off the ends of its line, where Typst would trim its blank half.
    square(size, text(size, weight: weight, features: ("vert",), box() + glyph + box()))
  }
}

#for glyphs in data.pages {
  page(for (kind, glyph, x, y, size) in glyphs { place(dx: x * 1pt, dy: y * 1pt, draw(kind, glyph, size * 1pt)) })
}
