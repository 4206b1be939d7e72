package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/ledger"
	toolcore "github.com/checkrelay/checkrelay/impl/tool/core"
)

const (
	timelinePage    = 100      // lines in one answer
	activityRecords = 12       // of the run, on each side of an offer
	rawBytes        = 16 << 10 // of one line
	detailBytes     = 240
)

// An event is a line of the ledger, put into words.
type event struct {
	Seq    uint64       `json:"seq"`
	Millis uint64       `json:"at"`
	Run    ledger.RunID `json:"run,omitzero"`
	Who    string       `json:"who"`
	Title  string       `json:"title"`
	Detail string       `json:"detail"`
	Tone   tone         `json:"tone"`
	Raw    string       `json:"raw"`
}

// A tone is the colour of an event's dot.
type tone string

const (
	plain   tone = "plain"
	good    tone = "good"
	bad     tone = "bad"
	waiting tone = "waiting"
)

// timeline answers the lines from "from" up to but not including "to", at most a page.
func (a api) timeline(r *http.Request) ([]event, error) {
	from, fromErr := seqParameter(r, "from")
	to, toErr := seqParameter(r, "to")
	if err := cmp.Or(fromErr, toErr); err != nil {
		return nil, err
	}
	events := []event{}
	for record, err := range a.box.Ledger.Records(from) {
		if err != nil {
			return nil, err
		}
		if record.Seq >= to || len(events) == timelinePage {
			break
		}
		events = append(events, eventOf(record))
	}
	return events, nil
}

// activity answers what the run that wrote line "seq" did just before and after.
func (a api) activity(r *http.Request) ([]event, error) {
	seq, err := seqParameter(r, "seq")
	if err != nil {
		return nil, err
	}
	offer, err := a.box.Ledger.Record(seq)
	if err != nil {
		return nil, err
	}
	records, err := a.box.Ledger.Around(offer.Run, seq, activityRecords)
	events := []event{}
	for _, record := range records {
		// A call that went well needs no second line.
		if e := eventOf(record); record.Kind != "tool_result" || e.Tone != good {
			events = append(events, e)
		}
	}
	return events, err
}

func seqParameter(r *http.Request, name string) (uint64, error) {
	text := r.URL.Query().Get(name)
	seq, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, fault.New(fault.InvalidArgs, "read the ledger", fmt.Sprintf("%s is %.40q", name, text), "give a line's seq")
	}
	return seq, nil
}

func eventOf(record ledger.Record) event {
	e := event{Seq: record.Seq, Raw: shorten(string(record.Raw), rawBytes)}
	if record.Ignored {
		e.Title, e.Detail, e.Tone = "A line of another program", record.Kind, plain
	} else {
		e.Millis, e.Run, e.Who = record.Millis, record.Run, shorten(record.Who, detailBytes)
		e.Title, e.Detail, e.Tone = describe(record)
	}
	e.Title, e.Detail = shorten(e.Title, detailBytes), shorten(e.Detail, detailBytes)
	return e
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return toolcore.Cut(text, limit) + "…"
}

// facts are the members of the records' data that describe tells of.
type facts struct {
	Name     string
	Args     json.RawMessage
	Duration *int64 `json:"duration_ms"`
	Error    *fault.Error
	Approval string
	Allowed  bool
	By       string
	Doc      string
	Bytes    int
	Verdicts []json.RawMessage
	Reason   string
}

func describe(record ledger.Record) (title, detail string, _ tone) {
	var f facts
	_ = json.Unmarshal(record.Data, &f) // a member of another type stays empty; the raw line shows it
	doc := cmp.Or(record.Addr, f.Doc)
	switch record.Kind {
	case "tool_called":
		return "Called " + f.Name, argumentsInBrief(f.Args), plain
	case "tool_result":
		return describeResult(f)
	case "call_approval_requested":
		return "Asked to run " + f.Name, "approval " + f.Approval, waiting
	case "call_approval_decided":
		if f.Allowed {
			return "Allowed a call", "approval " + f.Approval + ", by " + f.By, good
		}
		return "Denied a call", "approval " + f.Approval + ", by " + f.By, bad
	case "call_approval_used":
		return "Took up the answer", "approval " + f.Approval, plain
	case "proposal_offered":
		return "Offered a card", doc, waiting
	case "proposal_withdrawn":
		return "Withdrew a card", doc, plain
	case "proposal_decided":
		if len(f.Verdicts) == 0 {
			return "Rejected a card", doc, bad
		}
		return fmt.Sprintf("Accepted %d of a card's changes", len(f.Verdicts)), doc, good
	case "decision_started":
		return "Began a decision", doc, plain
	case "decision_abandoned":
		return "Abandoned a decision", doc + ": " + f.Reason, bad
	case "document_written":
		return "Saved", fmt.Sprintf("%s, %d bytes", doc, f.Bytes), good
	}
	return strings.ReplaceAll(record.Kind, "_", " "), doc, plain
}

func describeResult(f facts) (title, detail string, _ tone) {
	name := cmp.Or(f.Name, "A call")
	switch {
	case f.Error != nil && f.Error.Code == fault.ApprovalPending:
		return name + " waits for approval", "", waiting
	case f.Error != nil:
		return name + " failed", string(f.Error.Code) + ": " + f.Error.Subject, bad
	case f.Duration != nil:
		return name + " finished", fmt.Sprintf("%d ms", *f.Duration), good
	}
	return name + " finished", "", plain
}

// argumentsInBrief picks what the standard tools act on, and otherwise gives the JSON.
func argumentsInBrief(raw json.RawMessage) string {
	var known struct {
		Action, Command, Pattern, Glob, Path string
		Args                                 []string
	}
	_ = json.Unmarshal(raw, &known) // as in describe
	words := append([]string{known.Action, known.Command, known.Pattern, known.Glob, known.Path}, known.Args...)
	return cmp.Or(strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " "), string(raw))
}
