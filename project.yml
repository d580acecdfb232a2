title: "ja-kanbun: reading classical Chinese as Japanese"

description: "Trains the network that ships in ja_kanbun. docs/training.md explains each step."

vars:
  # The folder of corpora. If it exists it is used as it is; if not, the public corpora are fetched into it.
  data: "data"
  # The teacher's encoder: any Hugging Face model's name or folder, and how many of its layers to keep (0 for all).
  encoder: "google-bert/bert-base-chinese"
  encoder_layers: 8
  # The most steps for the first two stages. A small corpus gets fewer.
  pretrain_steps: 5000
  train_steps: 4000
  # Domain adaptation to historical Japanese, with the paper's settings. docs/rule-mining.md has quicker ones.
  bert: "google-bert/bert-base-multilingual-cased"
  bert_layers: 0
  tuning_passes: 30
  parser_epochs: 3
  # How much of each held-out work to mine, and how many bigrams to try (0 for all).
  held_out_characters: 0
  mined_bigrams: 0
  # The T5 that `train-t5` fine-tunes as a translator: any Hugging Face name or folder.
  t5: "sonoisa/t5-base-japanese"

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  all: [assets, corpus, pretrain, train, evaluate, package]
  # How the shipped weights are made. Needs the extra [transformers] and the raw text.
  distil: [assets, corpus, pretrain, train, adapt-encoder, train-teacher, label, train-student, evaluate, package]
  # How the weights for Japanese are made. Needs the extras [train] and [historical], and the Japanese corpora.
  historical: [train-analyser, train-senses, train-translator, evaluate-historical]
  # Needs the extras [transformers] and [ginza], and the Japanese corpora.
  adapt: [tune-encoder, train-parsers, mine-rules, compare-parsers]

commands:
  - name: assets
    help: "Fetch and convert the public corpora, unless the data folder exists"
    script:
      - "python -m spacy kanbun fetch '${vars.data}'"

  - name: corpus
    help: "Build training samples and dev sets from whichever corpora there are"
    script:
      - "python -m spacy kanbun corpus '${vars.data}' corpus"

  - name: pretrain
    help: "Train the small network from scratch, mostly on raw text"
    script:
      - "python -m spacy train configs/pretrain.cfg --output training/pretrained --vars.steps.most ${vars.pretrain_steps}"
    deps: ["configs/pretrain.cfg", "corpus/masked.jsonl", "corpus/readings.jsonl", "corpus/drill.jsonl"]
    outputs: ["training/pretrained/model-last"]

  - name: train
    help: "Train it further, mostly on the readings"
    script:
      - "python -m spacy train configs/supervised.cfg --output training/supervised --vars.steps.most ${vars.train_steps}"
      - "python -m spacy kanbun assemble training/supervised/model-best training/pipeline --dev corpus/dev-school.spacy"
    deps: ["configs/supervised.cfg", "training/pretrained/model-last"]
    outputs: ["training/supervised/model-best"]

  - name: adapt-encoder
    help: "Extend the encoder's vocabulary and continue its masked-language training"
    script:
      - "python -m spacy kanbun adapt-encoder '${vars.encoder}' '${vars.data}' training/encoder --layers ${vars.encoder_layers}"
    outputs: ["training/encoder"]

  - name: train-teacher
    help: "Train the transformer pipeline"
    script:
      - "python -m spacy train configs/transformer.cfg --output training/teacher"
    deps: ["configs/transformer.cfg", "training/encoder"]
    outputs: ["training/teacher/model-best"]

  - name: label
    help: "Let the teacher label raw text"
    script:
      - "python -m spacy kanbun label training/teacher/model-best '${vars.data}' corpus/distilled.jsonl --partner training/supervised/model-best"
    deps: ["training/teacher/model-best", "training/supervised/model-best"]
    outputs: ["corpus/distilled.jsonl"]

  - name: train-student
    help: "Train the small network on the teacher's labels and the readings"
    script:
      - "python -m spacy train configs/student.cfg --output training/student"
      - "python -m spacy kanbun assemble training/student/model-best training/pipeline --dev corpus/dev-school.spacy"
    deps: ["configs/student.cfg", "corpus/distilled.jsonl"]
    outputs: ["training/student/model-best"]

  - name: evaluate
    help: "Score the trained pipeline on held-out readings, and on each test set in the data folder"
    script:
      - "python -m spacy evaluate training/pipeline corpus/dev-school.spacy --per-component --output metrics/dev.json"
      - "python -m spacy kanbun evaluate '${vars.data}' --model training/pipeline --output metrics/test.json"

  - name: package
    help: "Write the trained pipeline as an installable source package"
    script:
      - "python -m spacy package training/pipeline packages --name kanbun_custom --build none --force"

  - name: ship
    help: "Replace the weights in ja_kanbun with the trained ones"
    script:
      - "python -m spacy kanbun assemble training/pipeline ja_kanbun/pipeline --dev corpus/dev-school.spacy"

  - name: ablation
    help: "Train a very small network with every set of auxiliary tasks"
    script:
      - "python -m spacy kanbun ablate configs/ablation.cfg metrics/ablation.md"
    deps: ["configs/ablation.cfg", "corpus/readings.jsonl", "corpus/syntax.jsonl"]
    outputs: ["metrics/ablation.md"]

  - name: tune-encoder
    help: "Continue a BERT's masked-language training on historical Japanese"
    script:
      - "python -m spacy kanbun tune-encoder '${vars.data}' training/japanese --encoder '${vars.bert}' --layers ${vars.bert_layers} --passes ${vars.tuning_passes} --held-out ${vars.held_out_characters}"
    outputs: ["training/japanese/tuned", "training/japanese/untuned", "training/japanese/held-out.txt"]

  - name: train-parsers
    help: "Train a parser on GSD from the tuned encoder, and one from the untuned"
    script:
      - "python -m spacy kanbun train-parser training/japanese/tuned '${vars.data}/japanese/ud/ja_gsd-ud-train.conllu.gz' training/japanese/adapted --epochs ${vars.parser_epochs}"
      - "python -m spacy kanbun train-parser training/japanese/untuned '${vars.data}/japanese/ud/ja_gsd-ud-train.conllu.gz' training/japanese/unadapted --epochs ${vars.parser_epochs}"
    deps: ["training/japanese/tuned", "training/japanese/untuned"]
    outputs: ["training/japanese/adapted", "training/japanese/unadapted"]

  - name: mine-rules
    help: "Mine rules for GiNZA from the works that the encoder has not seen"
    script:
      - "python -m spacy kanbun mine-rules training/japanese/held-out.txt --adapted training/japanese/adapted --encoder training/japanese/tuned --bigrams ${vars.mined_bigrams} --output training/japanese/mined.txt"
    deps: ["training/japanese/adapted", "training/japanese/tuned", "training/japanese/held-out.txt"]
    outputs: ["training/japanese/mined.txt"]

  - name: compare-parsers
    help: "Score both parsers, and GiNZA with the mined rules, on Meiji text"
    script:
      - "python -m spacy kanbun evaluate-parser training/japanese/unadapted '${vars.data}'"
      - "python -m spacy kanbun evaluate-parser training/japanese/adapted '${vars.data}'"
      - "python -m spacy kanbun evaluate-parser ja_ginza '${vars.data}' --rules training/japanese/mined.txt"
    deps: ["training/japanese/adapted", "training/japanese/unadapted", "training/japanese/mined.txt"]

  - name: train-analyser
    help: "Train the analyser of classical and Meiji Japanese"
    script:
      - "python -m spacy kanbun train-historical analyser configs/historical/analyser.cfg '${vars.data}' training/historical/analyser"

  - name: train-senses
    help: "Train the sense tagger on that analyser's words"
    script:
      - "python -m spacy kanbun train-historical senses configs/historical/senses.cfg '${vars.data}' training/historical/senses --analyser training/historical/analyser"

  - name: train-translator
    help: "Train the translator on that analyser's words"
    script:
      - "python -m spacy kanbun train-historical translator configs/historical/translator.cfg '${vars.data}' training/historical/translator --analyser training/historical/analyser"

  - name: evaluate-historical
    help: "Score the three on their dev sets"
    script:
      - "python -m spacy kanbun evaluate-historical '${vars.data}' --weights training/historical"

  - name: train-t5
    help: "Fine-tune a T5 as the translator, and score it"
    script:
      - "python -m spacy kanbun train-historical t5 configs/historical/t5.cfg '${vars.data}' training/t5 --model.name '${vars.t5}'"
      - "python -m spacy kanbun evaluate-historical '${vars.data}' --part translator --t5 training/t5"

# `spacy kanbun fetch` converts these: a `dest`'s folder names its format, and its file name the split or work.
# They are addresses, not `git` assets, because those can pin a branch or tag but no commit.
assets:
  - dest: "assets/downloads/kundoku/dev.json"
    url: "https://raw.githubusercontent.com/shiryusann/KanbunKundoku/ef035706f977b0c16ab060bdf527e0d189f64fdf/annotated_data/dev.json"
    description: "Li and Cao's readings, dev (MIT)"
  - dest: "assets/downloads/kundoku/test.json"
    url: "https://raw.githubusercontent.com/shiryusann/KanbunKundoku/ef035706f977b0c16ab060bdf527e0d189f64fdf/annotated_data/test.json"
    description: "Li and Cao's readings, test (MIT)"
  - dest: "assets/downloads/kundoku/train.json"
    url: "https://raw.githubusercontent.com/shiryusann/KanbunKundoku/ef035706f977b0c16ab060bdf527e0d189f64fdf/annotated_data/train.json"
    description: "Li and Cao's readings, train (MIT)"
    extra: true
  - dest: "assets/downloads/poems/train.csv"
    url: "https://raw.githubusercontent.com/nlp-waseda/Kanbun-LM/5c6be7afb79c3cd2c16cbabc83b213ebe843787d/kanbun-lm-dataset/train.csv"
    description: "Kanbun-LM's poems, train (no licence stated)"
  - dest: "assets/downloads/poems/val.csv"
    url: "https://raw.githubusercontent.com/nlp-waseda/Kanbun-LM/5c6be7afb79c3cd2c16cbabc83b213ebe843787d/kanbun-lm-dataset/val.csv"
    description: "Kanbun-LM's poems, val (no licence stated)"
  - dest: "assets/downloads/poems/test.csv"
    url: "https://raw.githubusercontent.com/nlp-waseda/Kanbun-LM/5c6be7afb79c3cd2c16cbabc83b213ebe843787d/kanbun-lm-dataset/test.csv"
    description: "Kanbun-LM's poems, test (no licence stated)"
  - dest: "assets/downloads/kyoto/train.conllu"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Classical_Chinese-Kyoto/9a16f5cfb0e230c94692fd0b2f9d1c17738e7983/lzh_kyoto-ud-train.conllu"
    description: "UD Classical Chinese Kyoto, train (CC BY-SA 4.0)"
  - dest: "assets/downloads/kyoto/dev.conllu"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Classical_Chinese-Kyoto/9a16f5cfb0e230c94692fd0b2f9d1c17738e7983/lzh_kyoto-ud-dev.conllu"
    description: "UD Classical Chinese Kyoto, dev (CC BY-SA 4.0)"
  - dest: "assets/downloads/kyoto/test.conllu"
    url: "https://raw.githubusercontent.com/UniversalDependencies/UD_Classical_Chinese-Kyoto/9a16f5cfb0e230c94692fd0b2f9d1c17738e7983/lzh_kyoto-ud-test.conllu"
    description: "UD Classical Chinese Kyoto, test (CC BY-SA 4.0)"
  - dest: "assets/downloads/evahan/train.zip"
    url: "https://raw.githubusercontent.com/CIRCSE/LT4HALA/60fb6805597722ff494cae5ca1ec6030de34b3ed/2022/data_and_doc/zuozhuan_train_utf8.zip"
    description: "EvaHan 2022, train (see docs/data.md for the licence)"
  - dest: "assets/downloads/evahan/test-a.txt"
    url: "https://raw.githubusercontent.com/CIRCSE/LT4HALA/073a2f66ee81e096fe54488bb56ff3d386c957de/2022/data_and_doc/EvaHan_testa_gold.txt"
    description: "EvaHan 2022, Test A"
  - dest: "assets/downloads/evahan/test-b.txt"
    url: "https://raw.githubusercontent.com/CIRCSE/LT4HALA/073a2f66ee81e096fe54488bb56ff3d386c957de/2022/data_and_doc/EvaHan_testb_gold.txt"
    description: "EvaHan 2022, Test B"
  - dest: "assets/downloads/tls/論語.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/8c9e5db2b03a96363ca0393c9032ac871404f81f/tls/KR1h0004.xml"
    description: "論語, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/孟子.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/f631bb62182616e5eb5d9351a9dea2d6be074ff5/tls/KR1h0001.xml"
    description: "孟子, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/孝経.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/8c9e5db2b03a96363ca0393c9032ac871404f81f/tls/KR1f0001.xml"
    description: "孝経, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/礼記.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/57b52e52079b1e55aa9444aa9b81cb344c163818/tls/KR1d0052.xml"
    description: "礼記, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/書経.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/8c9e5db2b03a96363ca0393c9032ac871404f81f/tls/KR1b0001.xml"
    description: "書経, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/韓詩外伝.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/8c9e5db2b03a96363ca0393c9032ac871404f81f/tls/KR1c0066.xml"
    description: "韓詩外伝, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/戦国策.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/7badcf6e119a69bb8d73064d548ab22b629bb32a/tls/KR2e0003.xml"
    description: "戦国策, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/晏子春秋.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/f631bb62182616e5eb5d9351a9dea2d6be074ff5/tls/KR2g0003.xml"
    description: "晏子春秋, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/荀子.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/efa02ff26f7607148a6ac37dfcf43b5a488cb03a/tls/KR3a0002.xml"
    description: "荀子, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/管子.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/1de5e7bde0adc8b4ff6e3623fd94cfbe4198a8f9/tls/KR3c0001.xml"
    description: "管子, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/韓非子.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/d4188b74eaa71bca74ef44fb32c672bcd2f65d6b/tls/KR3c0005.xml"
    description: "韓非子, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/呂氏春秋.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/57b52e52079b1e55aa9444aa9b81cb344c163818/tls/KR3j0009.xml"
    description: "呂氏春秋, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/淮南子.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/57b52e52079b1e55aa9444aa9b81cb344c163818/tls/KR3j0010.xml"
    description: "淮南子, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/世説新語.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/f631bb62182616e5eb5d9351a9dea2d6be074ff5/tls/KR3l0002.xml"
    description: "世説新語, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/列子.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/57b52e52079b1e55aa9444aa9b81cb344c163818/tls/KR5c0124.xml"
    description: "列子, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/荘子.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/1de5e7bde0adc8b4ff6e3623fd94cfbe4198a8f9/tls/KR5c0126.xml"
    description: "荘子, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/抱朴子.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/8c9e5db2b03a96363ca0393c9032ac871404f81f/tls/KR5f0019.xml"
    description: "抱朴子, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/国語.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/57b52e52079b1e55aa9444aa9b81cb344c163818/tls/KR2e0001.xml"
    description: "国語, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/塩鉄論.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/1de5e7bde0adc8b4ff6e3623fd94cfbe4198a8f9/tls/KR3a0006.xml"
    description: "塩鉄論, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/tls/列女伝.xml"
    url: "https://raw.githubusercontent.com/tls-kr/tls-texts/8c9e5db2b03a96363ca0393c9032ac871404f81f/tls/KR2g0017.xml"
    description: "列女伝, Thesaurus Linguae Sericae (CC BY-SA 4.0)"
  - dest: "assets/downloads/kanripo/史記.zip"
    url: "https://codeload.github.com/kanripo/KR2a0001/zip/12fa80e33407e627846d1bfcb428be0a9dca43c2"
    description: "史記, Kanseki Repository"
  - dest: "assets/downloads/classical-modern/repository.zip"
    url: "https://codeload.github.com/NiuTrans/Classical-Modern/zip/4e746ea9fa99c3c0d7051c45397330bef7b0962d"
    description: "Histories, military classics and later prose, NiuTrans (MIT)"
  - dest: "assets/downloads/chinese-poetry/repository.zip"
    url: "https://codeload.github.com/chinese-poetry/chinese-poetry/zip/99ebbef7e1345c0985c44b9fd96a3f9e776f117b"
    description: "全唐詩, chinese-poetry (MIT)"
