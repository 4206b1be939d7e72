package tool

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/checkrelay/checkrelay/internal/visible"
)

var plainWord = regexp.MustCompile(`^[\pL\pN_./=:,@%+-]+$`)

// Prompt returns the approval as text for a person, whole, with control and
// invisible characters spelled out. The diff comes last and is indented, so that
// no text of the model's can pass for a line of the prompt.
func (a Approval) Prompt() string {
	var out strings.Builder
	line := func(label, text string) {
		if text != "" && text != "{}" {
			fmt.Fprintf(&out, "%s: %s\n", label, visible.Line(text))
		}
	}
	fmt.Fprintf(&out, "Allow %s (risk: %s)? Approval %s\n", visible.Line(a.Tool), visible.Line(string(a.Risk)), visible.Line(a.ID))
	line("WARNING", a.Warning)
	line("Command", words(a.Command))
	line("Files", words(a.Files))
	line("Arguments", string(a.Args))
	for diffLine := range strings.Lines(a.Diff) {
		fmt.Fprintf(&out, "  %s\n", visible.Text(strings.TrimSuffix(diffLine, "\n")))
	}
	return out.String()
}

// words quotes only where the eye could not tell one word from the next.
func words(list []string) string {
	quoted := make([]string, len(list))
	for i, word := range list {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = strconv.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}
