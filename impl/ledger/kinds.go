package ledger

import (
	"maps"
	"slices"
	"strings"
)

// The kinds that this package writes or looks into.
const (
	kindToolCalled   = "tool_called"
	kindToolResult   = "tool_result"
	kindLogTruncated = "log_truncated"
)

// sharedKinds are the kinds that the sprawling runtime defines.
const sharedKinds = `
	city_initialized building_created building_configured building_removed session_opened
	run_started run_forked prompt_assembled prompt_shape_compared model_called model_returned
	tool_called tool_result result_offloaded gate_checked gate_denied checkpoint_committed
	handoff_written steer_received cancel_received watchdog_fired budget_limit run_frozen
	log_truncated signal_enqueued signal_consumed draft_held draft_resolved goal_registered
	goal_conflict arbitration_verdict repair_started repair_reused worktree_opened pr_opened
	pr_merged pr_rejected roadmap_claimed roadmap_finished roadmap_released roadmap_split
	roadmap_blocked pursuit_changed approval_requested approval_resolved policy_created
	policy_revoked taint_promoted cross_building_transfer city_halted backpressure_shed
	digest_invalidated endpoint_attached endpoint_probed endpoint_lost model_selected
	provider_degraded login_started eval_run asset_archived credential_lent secret_captured
	secret_egress_blocked file_discarded discard_restored autonomy_changed went_back file_restored
	governed_document_written spine_document_written rules_changed toolkit_link_opened
	embedding_called rerank_called adviser_asked adviser_answered adviser_fell_back cache_renewed
	harness_reported harness_answered remote_opened remote_closed device_paired device_revoked
	remote_session_started document_written proposal_offered proposal_decided proposal_withdrawn
	run_policy_changed session_named skill_audited signal_wait_started signal_wait_ended
	signal_landed skill_shelved prefix_held`

// ownKinds are written with ig set, so that other readers may pass over them.
const ownKinds = `
	decision_started decision_abandoned
	call_approval_requested call_approval_decided call_approval_used`

// Kinds returns the known kinds of record, sorted.
func Kinds() []string { return slices.Sorted(maps.Keys(knownKinds)) }

type kind struct {
	name string // lets records share one string
	own  bool
}

var knownKinds = func() map[string]kind {
	kinds := make(map[string]kind)
	for name := range strings.FieldsSeq(sharedKinds) {
		kinds[name] = kind{name: name}
	}
	for name := range strings.FieldsSeq(ownKinds) {
		kinds[name] = kind{name: name, own: true}
	}
	return kinds
}()
