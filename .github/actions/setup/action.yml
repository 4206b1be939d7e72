name: setup
description: Puts Go, Z3 and this checkout's checkrelay on the PATH.
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: go.mod
    - if: runner.os == 'Linux'
      shell: bash
      run: sudo apt-get update && sudo apt-get install --yes z3
    - if: runner.os == 'macOS'
      shell: bash
      run: brew install z3
    # On Windows, the wheel that Z3's makers publish holds the program.
    - if: runner.os == 'Windows'
      shell: bash
      run: |
        python -m pip install --target "$RUNNER_TEMP/z3" z3-solver
        cygpath -w "$(dirname "$(find "$RUNNER_TEMP/z3" -name z3.exe | head -n 1)")" >>"$GITHUB_PATH"
    - shell: bash
      run: z3 --version && go install ./cmd/checkrelay
