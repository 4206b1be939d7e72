package proposal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/gate"
)

// The change keeps what it replaces, so that making it twice would show.
const (
	crashBefore = "One. Two. Three."
	crashAfter  = "One. Two. Two more. 3."
	crashKinds  = "decision_started document_written proposal_decided proposal_decided proposal_decided"
	crashSteps  = 9 // in a decision of three cards
)

func crashSite(t *testing.T) (*site, []Decision) {
	s := newSite(t, "a.md = "+crashBefore)
	return s, []Decision{s.offer("a.md", "Three.", "3."), rejection(s.offer("a.md", "One.", "1.")), s.offer("a.md", "Two. ", "Two. Two more. ")}
}

func wantLandedOnce(t *testing.T, s *site, decisions []Decision, when string) {
	t.Helper()
	s.reopen()
	for range 2 {
		outcome, err := s.send("a.md", 1, decisions...)
		if err != nil || *outcome.Version != VersionOf([]byte(crashAfter)) || len(outcome.Decided) != 3 {
			t.Fatalf("%s: the resend gave %+v, %v", when, outcome, err)
		}
		if s.read("a.md") != crashAfter || s.kinds(3) != crashKinds || len(must(s.List())) > 0 {
			t.Fatalf("%s: the document is %q, after %s", when, s.read("a.md"), s.kinds(3))
		}
	}
}

func TestDecisionInterruptedTwiceLandsOnce(t *testing.T) {
	for first := range crashSteps + 1 {
		for second := range crashSteps {
			s, decisions := crashSite(t)
			s.crashAfter(first)
			if _, err := s.send("a.md", 1, decisions...); errors.Is(err, errCrashed) != (first < crashSteps) {
				t.Fatalf("with %d steps: %v", first, err)
			}
			s.reopen()
			s.crashAfter(second)
			_, _ = s.send("a.md", 1, decisions...) // it crashes or not, by what was left to do
			wantLandedOnce(t, s, decisions, fmt.Sprintf("crashes after %d and %d steps", first, second))
		}
	}
}

func TestMain(m *testing.M) {
	if root := os.Getenv("PROPOSAL_TEST_DIE_IN"); root != "" {
		s := openSite(root)
		s.crashAfter(must(strconv.Atoi(os.Args[1]))).die = func() { os.Exit(7) }
		must(s.Decide(ctx, must(ParseRequest([]byte(os.Args[2]))), "child"))
		return
	}
	os.Exit(m.Run())
}

// Here no deferred call runs, and the system has to release the locks.
func TestProcessDiesAtEveryStep(t *testing.T) {
	for steps := range crashSteps {
		s, decisions := crashSite(t)
		request := must(json.Marshal(Request{Doc: "a.md", Idem: idemOf(1), Decisions: decisions}))
		child := exec.CommandContext(t.Context(), must(os.Executable()), strconv.Itoa(steps), string(request))
		child.Env = append(os.Environ(), "PROPOSAL_TEST_DIE_IN="+s.root)
		if output, _ := child.CombinedOutput(); child.ProcessState.ExitCode() != 7 {
			t.Fatalf("the child did not die after %d steps: %s", steps, output)
		}
		wantLandedOnce(t, s, decisions, fmt.Sprintf("death after %d steps", steps))
	}
}

func TestRejectionInterruptedLandsOnce(t *testing.T) {
	for steps := range 5 {
		s, decisions := crashSite(t)
		rejections := []Decision{rejection(decisions[0]), rejection(decisions[1])}
		s.crashAfter(steps)
		_, err := s.send("a.md", 1, rejections...)
		wantFault(t, err, fault.StorageFatal, "dead")
		s.reopen()
		if must(s.send("a.md", 1, rejections...)); s.kinds(3) != "decision_started proposal_decided proposal_decided" {
			t.Errorf("after %d steps: %s", steps, s.kinds(3))
		}
	}
}

// startedOnly returns a site whose decision is recorded as started, and no more.
func startedOnly(t *testing.T) (*site, []Decision) {
	s, decisions := crashSite(t)
	s.crashAfter(1)
	_, err := s.send("a.md", 1, decisions...)
	wantFault(t, err, fault.StorageFatal, "dead")
	s.reopen()
	return s, decisions
}

func TestWhoeverComesNextFinishes(t *testing.T) {
	for name, next := range map[string]func(*site, []Decision){
		"query": func(s *site, _ []Decision) {
			if doc := must(s.Document(ctx, "a.md")); len(doc.Open) > 0 {
				t.Errorf("%d cards are shown as open", len(doc.Open))
			}
		},
		"withdrawal": func(s *site, d []Decision) {
			wantFault(t, s.Withdraw(ctx, runs[0], "agent", d[0].Proposal), fault.InvalidArgs, "already decided")
		},
		"other decision": func(s *site, d []Decision) {
			_, err := s.send("a.md", 2, rejection(d[0]))
			wantFault(t, err, fault.InvalidArgs, "already decided")
		},
		"offer": func(s *site, _ []Decision) {
			_, err := s.Offer(ctx, s.draft("a.md", "One.", "Un."))
			wantFault(t, err, fault.VersionConflict, "")
		},
	} {
		s, decisions := startedOnly(t)
		if next(s, decisions); s.read("a.md") != crashAfter || s.kinds(3) != crashKinds {
			t.Errorf("after the next %s: %q and %s", name, s.read("a.md"), s.kinds(3))
		}
	}
}

func TestOutsideEditAfterACrashIsNotOverwritten(t *testing.T) {
	s, decisions := startedOnly(t)
	s.write("a.md", "Mine.")
	_, err := s.send("a.md", 1, decisions...)
	wantFault(t, err, fault.VersionConflict, "stale")
	if s.read("a.md") != "Mine." || s.kinds(3) != "decision_started decision_abandoned" || len(must(s.List())) != 3 {
		t.Errorf("the document is %q, after %s", s.read("a.md"), s.kinds(3))
	}
	must(s.send("a.md", 1, rejection(decisions[0])))
}

func TestFinishingGoesThroughTheGate(t *testing.T) {
	s, decisions := startedOnly(t)
	s.write(".env", crashBefore)
	check(os.Remove(s.path("a.md")))
	if err := os.Symlink(".env", s.path("a.md")); err != nil {
		t.Skip(err)
	}
	_, err := s.send("a.md", 1, decisions...)
	if wantFault(t, err, fault.GateDenied, ""); s.read(".env") != crashBefore || !strings.HasSuffix(s.kinds(3), "abandoned") {
		t.Errorf(".env is %q, after %s", s.read(".env"), s.kinds(3))
	}
}

type fullDisk struct{ Locked }

func (fullDisk) Replace([]byte) error { return fault.New(fault.StorageFatal, "save", "no space", "") }

func TestFailedSaveDoesNotLandLater(t *testing.T) {
	s, decisions := crashSite(t)
	lock := s.lock
	s.lock = func(ctx context.Context, addr gate.Address) (Locked, func(), error) {
		doc, unlock, err := lock(ctx, addr)
		return fullDisk{doc}, unlock, err
	}
	_, err := s.send("a.md", 1, decisions...)
	wantFault(t, err, fault.StorageFatal, "no space")
	s.reopen()
	if doc := must(s.Document(ctx, "a.md")); len(doc.Open) != 3 || s.read("a.md") != crashBefore {
		t.Fatalf("%d cards are open on %q", len(doc.Open), s.read("a.md"))
	}
	if must(s.send("a.md", 1, decisions...)); s.read("a.md") != crashAfter {
		t.Errorf("the second try gave %q", s.read("a.md"))
	}
}
