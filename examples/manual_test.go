package examples_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/internal/testenv"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileName  = regexp.MustCompile(`^// (\w+\.go)\n`)
	duration  = regexp.MustCompile(`\d+\.\d+ ?s\b`)
)

// TestManual does what a reader of the manual does, in one new folder. A go block
// starts with the name of its file. In a console block, a command with no output
// shown must succeed, and any other must print what is shown, where "..." stands
// for any text.
func TestManual(t *testing.T) {
	testenv.Tool(t, "z3")
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	r := reader{t: t, checkout: checkout, dir: t.TempDir(), bin: t.TempDir()}
	t.Setenv("GOBIN", r.bin)
	t.Setenv("PATH", r.bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("CHECKRELAY_CACHE", t.TempDir())
	r.write("go.sum", r.read("go.sum")) // so that go mod tidy need not ask for checksums

	for _, page := range []string{"docs/first-steps.md", "docs/harness-api.md"} {
		for _, block := range codeBlock.FindAllStringSubmatch(r.read(page), -1) {
			switch name := fileName.FindStringSubmatch(block[2]); {
			case block[1] == "go" && name != nil:
				r.write(name[1], strings.TrimPrefix(block[2], name[0]))
			case block[1] == "console":
				r.session(block[2])
			default:
				t.Errorf("%s has a block that nothing tests:\n%s", page, block[0])
			}
		}
	}
}

type reader struct {
	t                  *testing.T
	checkout, dir, bin string
}

func (r reader) read(name string) string {
	data, err := os.ReadFile(filepath.Join(r.checkout, name))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}

func (r reader) write(name, text string) {
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o666); err != nil {
		r.t.Fatal(err)
	}
}

func (r reader) session(text string) {
	for _, exchange := range strings.Split("\n"+text, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(strings.TrimSpace(exchange), "\n")
		args := strings.Fields(command)
		for i := range args {
			args[i] = strings.Replace(args[i], "../checkrelay", r.checkout, 1)
		}
		cmd := exec.CommandContext(r.t.Context(), args[0], args[1:]...)
		cmd.Dir = r.dir
		output, err := cmd.CombinedOutput()
		if _, exited := errors.AsType[*exec.ExitError](err); err != nil && (shown == "" || !exited) {
			r.t.Fatalf("%s: %v\n%s", command, err, output)
		}
		pattern := strings.ReplaceAll(regexp.QuoteMeta(plain(shown)), `\.\.\.`, ".*")
		if shown != "" && !regexp.MustCompile("^"+strings.ReplaceAll(pattern, " .* ", " (.* )?")+"$").MatchString(plain(string(output))) {
			r.t.Errorf("%s prints\n%s\nand the manual shows\n%s", command, output, shown)
		}
	}
}

// plain hides what differs between runs and systems: spacing, times and path separators.
func plain(text string) string {
	return strings.Join(strings.Fields(duration.ReplaceAllString(filepath.ToSlash(text), "TIME")), " ")
}
