package examples_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	fileName    = regexp.MustCompile(`^(?://|#) (\S+\.(?:go|toml))\n`)
	commandLine = regexp.MustCompile(`(?m)^\s*(\$|toolgate|checkrelay|go|make) `)
	duration    = regexp.MustCompile(`\d+\.\d+ ?s\b`)
	shortID     = regexp.MustCompile(`\b[0-9a-f]{12}\b`)
)

// A reader follows pages of the manual in one folder.
type reader struct {
	t   *testing.T
	dir string
	ids map[string]string // the real id for each one that the manual has shown
}

func newReader(t *testing.T) reader {
	r := reader{t, filepath.Join(t.TempDir(), "project"), map[string]string{}}
	if err := os.Mkdir(r.dir, 0o777); err != nil {
		t.Fatal(err)
	}
	return r
}

// follow takes each block of a page in turn. One that starts with a file's name is
// saved. An sh block has a command on each line, and a console block has commands
// after "$ " and their output. Any other must be code, data or text with no command in it.
func (r reader) follow(page string) {
	for _, block := range codeBlock.FindAllStringSubmatch(readFile(r.t, page), -1) {
		language, text := block[1], block[2]
		switch name := fileName.FindStringSubmatch(text); {
		case language == "sh":
			for command := range strings.Lines(text) {
				r.try(strings.TrimSpace(command), "")
			}
		case language == "console" && strings.HasPrefix(text, "$ "):
			for _, exchange := range strings.Split("\n"+text, "\n$ ")[1:] {
				command, shown, _ := strings.Cut(strings.TrimSpace(exchange), "\n")
				r.try(command, shown)
			}
		case name != nil:
			r.write(name[1], strings.TrimPrefix(text, name[0]))
		case !slices.Contains([]string{"go", "json", "toml", "text"}, language) || commandLine.MatchString(text):
			r.t.Errorf("%s has a block that nothing tests:\n%s", page, block[0])
		}
	}
}

func (r reader) write(name, text string) {
	path := filepath.Join(r.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		r.t.Fatal(err)
	}
}

func (r reader) try(command, shown string) {
	if !r.exempt(command) {
		r.run(command, shown)
	}
}

// run requires a command with no output shown to succeed, and any other to print
// what is shown. There "..." stands for any text, and a new id for any id.
func (r reader) run(command, shown string) {
	for id, actual := range r.ids {
		command, shown = strings.ReplaceAll(command, id, actual), strings.ReplaceAll(shown, id, actual)
	}
	cmd := exec.CommandContext(r.t.Context(), "sh", "-c", strings.ReplaceAll(command, "../checkrelay", `"$CHECKOUT"`))
	cmd.Dir = r.dir
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && (shown == "" || !exited) {
		r.t.Fatalf("%s: %v\n%s", command, err, output)
	}
	if shown == "" {
		return
	}

	pattern := strings.NewReplacer(` \.\.\. `, " (?:.* )?", `\.\.\.`, ".*").Replace(regexp.QuoteMeta(plain(shown)))
	pattern = shortID.ReplaceAllLiteralString(pattern, "([0-9a-f]{12})")
	match := regexp.MustCompile("^" + pattern + "$").FindStringSubmatch(plain(string(output)))
	if match == nil {
		r.t.Fatalf("%s prints\n%s\nand the manual shows\n%s", command, output, shown)
	}
	for i, id := range shortID.FindAllString(shown, -1) {
		r.ids[id] = match[i+1]
	}
}

// plain hides what differs between runs and systems: spacing, times and path separators.
func plain(text string) string {
	return strings.Join(strings.Fields(duration.ReplaceAllString(filepath.ToSlash(text), "TIME")), " ")
}
