version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, nolintlint, unconvert]
  settings:
    misspell:
      ignore-rules: [som, tha]
    depguard:
      rules:
        engine:
          files: ["${base-path}/engine/**"]
          deny:
            - { pkg: anuvad/models, desc: imports point down }
            - { pkg: anuvad/experiments, desc: imports point down }
            - { pkg: anuvad/themes, desc: imports point down }
            - { pkg: anuvad/tui, desc: imports point down }
        models:
          files: ["${base-path}/models/**"]
          deny:
            - { pkg: anuvad/experiments, desc: imports point down }
            - { pkg: anuvad/themes, desc: imports point down }
            - { pkg: anuvad/tui, desc: imports point down }
        experiments:
          files: ["${base-path}/experiments/**"]
          deny:
            - { pkg: anuvad/themes, desc: imports point down }
            - { pkg: anuvad/tui, desc: imports point down }
        themes:
          files: ["${base-path}/themes/**"]
          deny:
            - { pkg: anuvad/tui, desc: imports point down }
        pure-go:
          files: ["${base-path}/experiments/**", "${base-path}/themes/**", "${base-path}/tui/**", "${base-path}/cmd/anuvad/**", "!${base-path}/experiments/worker/**"]
          list-mode: lax
          allow: [anuvad/models/mbart/spec]
          deny:
            - { pkg: anuvad/engine, desc: only the worker links libtorch }
            - { pkg: anuvad/models, desc: only the worker links libtorch }
            - { pkg: anuvad/experiments/worker, desc: only the worker links libtorch }
        gotch:
          files: ["$all", "!${base-path}/engine/tensor/**"]
          deny:
            - { pkg: github.com/sugarme/gotch, desc: engine/tensor is the one wrapper }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
