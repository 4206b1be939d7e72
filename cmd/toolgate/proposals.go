package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/proposal"
	"github.com/checkrelay/checkrelay/impl/tool/toolbox"
	"github.com/checkrelay/checkrelay/internal/visible"
)

// shortIDDigits is how much of an id is shown, and minIDDigits how much must be typed.
const (
	shortIDDigits = 12
	minIDDigits   = 6
)

func proposalsCommand(a *app) *cobra.Command {
	var options toolbox.Options
	cmd := &cobra.Command{
		Use:   "proposals",
		Short: "List and decide the changes that agents have proposed",
		Example: `  toolgate proposals list
  toolgate proposals accept 5f0c2e9a41b7`,
	}
	a.jsonFlag(cmd)
	cmd.PersistentFlags().StringVar(&options.Area, "area", "", "treat the area `NAME` as your own, and so open")
	add := func(use, short, example string, args cobra.PositionalArgs, run func(*cobra.Command, *proposal.Store, []string) error) {
		cmd.AddCommand(&cobra.Command{Use: use, Short: short, Example: "  toolgate proposals " + example, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			return a.withWaiting(cmd, options, func(box *toolbox.Box) error { return run(cmd, box.Proposals, args) })
		}})
	}
	add("list [DOC]", "List every open card, or show those of one document", "list notes.md", cobra.MaximumNArgs(1), a.listProposals)
	add("decide JSON", `Decide cards slice by slice, as one save; "-" reads the request from standard input`,
		"decide - < decision.json", cobra.ExactArgs(1), a.decideProposals)
	add("accept ID...", "Accept whole cards of one document, as one save", "accept 5f0c2e9a41b7", cobra.MinimumNArgs(1),
		func(cmd *cobra.Command, store *proposal.Store, ids []string) error {
			return a.decideWholeCards(cmd, store, ids, true)
		})
	add("reject ID...", "Reject whole cards of one document", "reject 5f0c2e9a41b7", cobra.MinimumNArgs(1),
		func(cmd *cobra.Command, store *proposal.Store, ids []string) error {
			return a.decideWholeCards(cmd, store, ids, false)
		})
	return cmd
}

func (a *app) listProposals(cmd *cobra.Command, store *proposal.Store, args []string) error {
	if len(args) == 1 {
		doc, err := store.Document(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		return a.print(cmd, doc, func(w io.Writer) { describeCards(w, doc) })
	}
	open, err := store.List()
	if err != nil {
		return err
	}
	return a.print(cmd, map[string][]proposal.Summary{"open": open}, func(w io.Writer) {
		if len(open) == 0 {
			fmt.Fprintln(w, "No card is open.")
		}
		for _, card := range open {
			fmt.Fprintf(w, "%s  %s  %s\n", shortID(card.ID), time.UnixMilli(int64(card.At)).Format(time.DateTime), visible.Line(card.Doc))
		}
	})
}

func shortID(id proposal.ID) string { return id.String()[:shortIDDigits] }

func describeCards(w io.Writer, doc proposal.Document) {
	if len(doc.Open) == 0 {
		fmt.Fprintf(w, "No card is open on %s.\n", visible.Line(doc.Doc))
	}
	for _, card := range doc.Open {
		fmt.Fprintf(w, "card %s on %s, bytes %d to %d", card.ID, visible.Line(doc.Doc), card.Span.Start, card.Span.End)
		if doc.Stale(card) {
			fmt.Fprint(w, " (stale: it can only be rejected)")
		}
		fmt.Fprintln(w)
		for i, slice := range card.Slices {
			fmt.Fprintf(w, "%4d %s\n", i, describeSlice(slice))
		}
		fmt.Fprintln(w)
	}
}

// describeSlice keeps a slice to one line. A change may be to white space alone,
// so that of a changed slice is spelt out.
func describeSlice(slice proposal.Slice) string {
	indent := strings.NewReplacer("\t", "    ", "\r", "", "\n", "").Replace(slice.Lead)
	if slice.Kind == proposal.Same {
		return "  " + visible.Line(indent+slice.Text)
	}
	mark, spelt := "+ ", strings.NewReplacer(" ", "·", "\t", "→   ", "\r", "␍", "\n", "↵")
	if slice.Kind == proposal.Delete {
		mark = "- "
	}
	return mark + visible.Line(spelt.Replace(slice.Lead)+slice.Text+spelt.Replace(slice.Trail))
}

func (a *app) decideProposals(cmd *cobra.Command, store *proposal.Store, args []string) (err error) {
	text := []byte(args[0])
	if args[0] == "-" {
		if text, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), proposal.MaxRequestBytes+1)); err != nil {
			return err
		}
	}
	request, err := proposal.ParseRequest(text)
	if err != nil {
		return err
	}
	return a.sendDecision(cmd, store, request)
}

func (a *app) decideWholeCards(cmd *cobra.Command, store *proposal.Store, ids []string, accept bool) error {
	open, err := store.List()
	if err != nil {
		return err
	}
	request := proposal.Request{Idem: proposal.NewIdem()}
	for _, id := range ids {
		card, err := findOpenCard(open, id)
		if err != nil {
			return err
		}
		request.Doc = card.Doc // Decide refuses the cards of any other
		request.Decisions = append(request.Decisions, proposal.Decision{Proposal: card.ID})
	}
	if accept {
		if err := acceptEverySlice(cmd.Context(), store, request); err != nil {
			return err
		}
	}
	return a.sendDecision(cmd, store, request)
}

// acceptEverySlice fills in the request's verdicts. A card that it does not find
// is closed or on another document, for which Decide refuses the whole request.
func acceptEverySlice(ctx context.Context, store *proposal.Store, request proposal.Request) error {
	doc, err := store.Document(ctx, request.Doc)
	for _, card := range doc.Open {
		if i := slices.IndexFunc(request.Decisions, func(d proposal.Decision) bool { return d.Proposal == card.ID }); i >= 0 {
			request.Decisions[i].Verdicts = card.AcceptAll()
		}
	}
	return err
}

func findOpenCard(open []proposal.Summary, prefix string) (proposal.Summary, error) {
	matches := slices.DeleteFunc(slices.Clone(open), func(card proposal.Summary) bool {
		return !strings.HasPrefix(card.ID.String(), strings.ToLower(prefix))
	})
	if len(matches) == 1 && len(prefix) >= minIDDigits {
		return matches[0], nil
	}
	subject := fmt.Sprintf("%.80q is too short to tell which card is meant", prefix)
	if len(matches) == 0 {
		subject = fmt.Sprintf("no open card's id starts with %.80q", prefix)
	}
	return proposal.Summary{}, fault.New(fault.InvalidArgs, "find the card", subject,
		fmt.Sprintf("give at least %d digits of an id from 'toolgate proposals list'", minIDDigits))
}

func (a *app) sendDecision(cmd *cobra.Command, store *proposal.Store, request proposal.Request) error {
	outcome, err := store.Decide(cmd.Context(), request, "command line")
	if err != nil {
		return err
	}
	return a.print(cmd, outcome, func(w io.Writer) {
		for _, decision := range request.Decisions {
			verb := "accepted"
			if len(decision.Verdicts) == 0 {
				verb = "rejected"
			}
			fmt.Fprintln(w, verb, shortID(decision.Proposal))
		}
		if outcome.Version != nil {
			fmt.Fprintf(w, "saved %s, now version %s\n", visible.Line(outcome.Doc), outcome.Version)
		}
	})
}
