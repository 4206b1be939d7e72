package sandbox

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/checkrelay/checkrelay/impl/gate"
)

const (
	maxRepositories = 64
	maxListingBytes = 256 << 20
	listingTimeout  = 30 * time.Second
)

const (
	noteTracked = ".git is masked, because git tracks a hidden or confidential file and could print it; " +
		"the workspace's owner can remove the file from git and its history, or set exec.allow_tracked_secrets in the policy"
	noteUnlisted = "a .git is masked, because the files that it tracks could not be listed"
)

// judgeRepositories masks each .git through which git could print what the gate
// protects, and returns notes that say so.
func (s *Sandbox) judgeRepositories(ctx context.Context, bwrap string, machine []string, found *survey, env []string) (notes []string) {
	if s.AllowTrackedSecrets {
		return nil
	}
	// A repository's settings can make git run programs, so git is confined too,
	// and can write nothing.
	var repositories []*place
	readOnly := new(survey)
	for i, p := range found.places {
		if p.treatment == repository {
			repositories = append(repositories, &found.places[i])
			readOnly.places = append(readOnly.places, p)
		}
	}
	options, err := s.options(machine, readOnly)
	for i, repo := range repositories {
		folder, tracked, listed := path.Dir(repo.path), "", false
		if err == nil && i < maxRepositories {
			tracked, listed = s.listTracked(ctx, bwrap, options, folder, env)
		}
		if !listed {
			repo.treatment, notes = masked, []string{noteUnlisted}
		} else if s.anyProtected(folder, tracked) {
			// A submodule's objects lie in its parent's .git, so mask them all.
			for _, each := range repositories {
				each.treatment = masked
			}
			return []string{noteTracked}
		}
	}
	return notes
}

// listTracked returns the paths in a repository's index and last commit, each ended by NUL.
func (s *Sandbox) listTracked(ctx context.Context, bwrap string, options []string, folder string, env []string) (string, bool) {
	git, found := lookOutside("git", s.Workspace.Root())
	if !found {
		return "", false
	}
	run := func(args ...string) (output string, exitCode int) {
		out := NewCapture(maxListingBytes)
		words := slices.Concat([]string{git, "--git-dir=.git", "--work-tree=.", "-c", "core.fsmonitor=false"}, args)
		result, err := confine(ctx, bwrap, options, Command{words, s.native(folder), env, listingTimeout, out, io.Discard})
		if err != nil || result.Stopped != nil || out.Total() > maxListingBytes {
			return "", -1
		}
		return out.String(), result.ExitCode
	}
	tracked, exitCode := run("ls-files", "-z", "--with-tree=HEAD")
	if exitCode != 0 {
		const noCommitYet = 1
		if _, status := run("rev-parse", "--quiet", "--verify", "HEAD"); status == noCommitYet {
			tracked, exitCode = run("ls-files", "-z")
		}
	}
	return tracked, exitCode == 0
}

func (s *Sandbox) anyProtected(folder, tracked string) bool {
	lastArea := ""
	for name := range strings.SplitSeq(tracked, "\x00") {
		if name == "" {
			continue
		}
		at := path.Join(folder, name)
		if _, hidden := s.Workspace.Hides(at); hidden || gate.IsReserved(at) && !isSettings(at) {
			return true
		}
		if area, _, _ := strings.Cut(at, "/"); area != lastArea {
			if lastArea = area; s.Workspace.AreaVerdict(area).Access != gate.Open {
				return true
			}
		}
	}
	return false
}

// isSettings reports whether at is one of the reserved files that are meant to be committed.
func isSettings(at string) bool {
	return path.Base(path.Dir(at)) == ".toolgate" && slices.Contains([]string{"policy.toml", "rules.toml", ".gitignore"}, path.Base(at))
}

// sharedRepository returns the repository outside root of which root is a linked
// worktree, or "". A command could have written root's .git file, so it counts
// only if the repository points back at it.
func sharedRepository(root string) string {
	follow := func(file, prefix string) string {
		info, err := os.Lstat(file)
		if err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
			return ""
		}
		text, _ := os.ReadFile(file)
		target, ok := strings.CutPrefix(strings.TrimRight(string(text), "\r\n"), prefix)
		if !ok || target == "" {
			return ""
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(file), target)
		}
		real, _ := filepath.EvalSymlinks(target)
		return real
	}
	pointer := filepath.Join(root, ".git")
	private := follow(pointer, "gitdir: ")
	if private == "" || isBelow(private, root) || follow(filepath.Join(private, "gitdir"), "") != pointer {
		return ""
	}
	return follow(filepath.Join(private, "commondir"), "")
}
