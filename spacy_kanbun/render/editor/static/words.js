// Everything the page says, in Japanese and English. {0} and {1} stand for arguments.
const WORDS = {
  name: ["漢文訓点エディタ", "Kanbun editor"],
  otherLanguage: ["English", "日本語"],
  new: ["新しい文章", "New text"],
  open: ["ファイルを開く", "Open a file"],
  save: ["保存", "Save"],
  undo: ["元に戻す", "Undo"],
  redo: ["やり直す", "Redo"],
  nextDoubt: ["次の要確認（{0}）", "Next doubt ({0})"],
  export: ["プリント・書き出し", "Handout and export"],
  close: ["閉じる", "Close"],
  text: ["本文", "The text"],
  style: ["仮名遣い", "Style"],
  school: ["歴史的仮名遣い", "School style"],
  modern: ["現代仮名遣い", "Modern style"],
  hard: ["振り仮名：難しい字", "Furigana: hard kanji"],
  all: ["振り仮名：すべて", "Furigana: all"],
  none: ["振り仮名：なし", "Furigana: none"],
  help: [
    "字を指すと読む順が出ます。字をクリックして直すと、その文の残りもそれに合わせて読み直します。",
    "Point at a character to see its place in the reading. Click it to correct it, and its sentence follows.",
  ],
  keys: [
    "↑ ↓ で前後の字、Ctrl+Z で元に戻す、Ctrl+S で保存。作業はこのブラウザに自動で残ります。",
    "↑ and ↓ move between characters, Ctrl+Z undoes and Ctrl+S saves. This browser keeps your work as you go.",
  ],
  doubtMarks: ["返り点を確認してください", "The marks are doubtful"],
  doubtKana: ["送り仮名を確認してください", "The okurigana are doubtful"],
  given: ["指定済み（自動では変わりません）", "Given by you, and never changed"],
  place: ["{0}番目に読む", "Read in place {0}"],
  placeTwice: ["{0}番目と{1}番目に読む", "Read in places {0} and {1}"],
  unread: ["読まない", "Not read"],
  reset: ["自動に戻す", "Leave to the model"],
  resetSentence: ["この文を自動に戻す", "Reset this sentence"],
  kaeriten: ["返り点", "Kaeriten"],
  nothing: ["なし", "None"],
  tateten: ["竪点", "Join to the next (竪点)"],
  silent: ["置き字", "Silent (置き字)"],
  twice: ["再読文字", "Read twice (再読)"],
  inKana: ["仮名で書き下す", "Write in kana"],
  furigana: ["振り仮名", "Furigana"],
  okurigana: ["送り仮名", "Okurigana"],
  second: ["二度目の読み", "Second reading"],
  kutoten: ["この字の後の句読点", "Punctuation after it"],
  reading: ["書き下し文（書き直せます）", "Reading (type the one you want)"],
  align: ["この読みにする", "Use this reading"],
  alternatives: ["読みの候補", "Alternatives"],
  constructions: ["句法", "Constructions"],
  problem: [
    "「{0}」の訓点がまだ合っていません。対になる点（二なら一）を付けるか、この点を直してください。",
    "The marks at {0} are not complete yet.",
  ],
  unfinished: [
    "「{0}」の訓点が合っていないため、書き出せません。直してからもう一度どうぞ（保存はできます）。",
    "The marks at {0} are not complete, so the text cannot be exported yet. It can be saved.",
  ],
  pasteTitle: ["漢文を貼り付けてください", "Paste your kanbun"],
  pasteHelp: [
    "白文でも、訓点付き（不[レ]知、青空文庫形式など）でも構いません。付いている訓点はそのまま残ります。",
    "Plain or marked (不[レ]知, Aozora Bunko and others). Whatever kunten it has are kept.",
  ],
  notation: ["記法", "Notation"],
  detect: ["記法：自動判別", "Notation: detect"],
  read: ["読む", "Read"],
  handout: ["プリント", "Handout"],
  title: ["題", "Title"],
  print: ["載せる", "Print"],
  blank: ["問題では空欄", "Blank in the exercise"],
  order: ["読む順", "Reading order"],
  kakikudashi: ["書き下し文", "Kakikudashi"],
  format: ["形式", "Format"],
  paper: ["用紙", "Paper"],
  size: ["漢字の大きさ", "Size of the kanji"],
  landscape: ["{0} 横", "{0} landscape"],
  portrait: ["{0} 縦", "{0} portrait"],
  exercise: ["問題を作る", "Exercise sheet"],
  answers: ["本文・解答を作る", "Text or answer sheet"],
  exerciseName: ["{0}-問題", "{0}-exercise"],
  noBlanks: ["「問題では空欄」を一つ以上選んでください。", "Choose at least one layer to leave blank."],
  asText: ["ほかの記法で書き出す", "Export in a notation"],
  convert: ["書き出す", "Export"],
  pdf: ["PDF", "PDF"],
  docx: ["Word", "Word"],
  html: ["HTML", "HTML"],
  brackets: ["括弧式（kanbunHTML）", "Brackets (kanbunHTML)"],
  aozora: ["青空文庫", "Aozora Bunko"],
  unicode: ["Unicode 漢文記号", "Unicode Kanbun block"],
  honkoku: ["みんなで翻刻", "Minna de Honkoku"],
  tei: ["TEI", "TEI"],
  conllu: ["CoNLL-U", "CoNLL-U"],
  jsonl: ["JSONL（保存形式）", "JSONL (as saved)"],
  plain: ["白文", "Plain text"],
  losses: ["書き出しましたが、この記法では表せないものがありました。", "Exported, but the notation cannot hold everything."],
  failed: ["できませんでした。作業は元のままです。", "That did not work. Your work is as it was."],
  cannotOpen: ["この文章は読み込めませんでした。", "That text cannot be opened."],
  cannotAlign: [
    "この書き下し文は本文と合いません。漢字の過不足と順序を確かめてください。",
    "That reading does not fit the sentence.",
  ],
  offline: [
    "エディタのプログラムが止まっています。python -m spacy kanbun serve をもう一度実行してください。作業は残っています。",
    "The editor's program has stopped. Run python -m spacy kanbun serve again; your work is kept.",
  ],
  tooLarge: ["文章が長すぎます。2万字以内に分けてください。", "The text is too long. Split it into parts of 20,000 characters."],
  notUtf8: [
    "このファイルは UTF-8 のテキストではありません。UTF-8 で保存し直すか、本文をコピーして貼り付けてください。",
    "This file is not UTF-8 text. Save it as UTF-8, or copy its text and paste it.",
  ],
  notKept: [
    "このブラウザには作業を残せません。ページを閉じる前に「保存」してください。",
    "This browser cannot keep your work. Save it before you close the page.",
  ],
};

export const language = () => document.documentElement.lang;

export function t(key, ...values) {
  const word = WORDS[key]?.[language() === "ja" ? 0 : 1] ?? key;
  return word.replace(/\{(\d)\}/g, (_, position) => values[position]);
}

export function translatePage(code) {
  document.documentElement.lang = code;
  for (const element of document.querySelectorAll("[data-t]")) {
    element.textContent = t(element.dataset.t, element.dataset.value);
  }
  for (const element of document.querySelectorAll("[data-t-label]")) element.ariaLabel = t(element.dataset.tLabel);
}
