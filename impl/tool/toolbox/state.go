package toolbox

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/checkrelay/checkrelay/impl/fault"
	"github.com/checkrelay/checkrelay/impl/internal/nofollow"
	"github.com/checkrelay/checkrelay/impl/tool/internal/policy"
)

const (
	stateFolder     = ".toolgate"
	ledgerFolder    = "ledger"
	approvalsFolder = "approvals"
	locksFolder     = "locks"
	cacheFolder     = "cache"
)

const gitignore = "# Only the policy belongs in git.\n*\n!policy.toml\n"

// PolicyTemplate returns a commented policy file that spells out the defaults.
func PolicyTemplate() string { return policy.Template }

// Init writes [PolicyTemplate] as the policy of the workspace at root, and returns
// the file's path. It fails with [fault.InvalidArgs] if there is one already.
func Init(root string) (string, error) {
	if err := prepareState(root); err != nil {
		return "", err
	}
	file := filepath.Join(root, filepath.FromSlash(policy.Path))
	err := create(file, policy.Template)
	if errors.Is(err, fs.ErrExist) {
		return "", fault.New(fault.InvalidArgs, "write the policy", file+" exists", "edit it, or remove it first")
	}
	return file, stateFailure(policy.Path, err)
}

// prepareState makes the state's folders. It refuses links, which could put the
// state where a tool reaches it.
func prepareState(root string) error {
	tree, err := nofollow.OpenTree(root)
	if err != nil {
		return fault.New(fault.PathNotFound, "open workspace", root+": "+nofollow.Reason(err), "name a folder that exists and can be read")
	}
	defer tree.Close()
	for _, name := range []string{ledgerFolder, approvalsFolder, locksFolder, cacheFolder} {
		folder, err := tree.Folder(path.Join(stateFolder, name), true)
		if err != nil {
			return stateFailure(path.Join(stateFolder, name), err)
		}
		folder.Close()
	}
	if err := create(filepath.Join(root, stateFolder, ".gitignore"), gitignore); !errors.Is(err, fs.ErrExist) {
		return stateFailure(stateFolder+"/.gitignore", err)
	}
	return nil
}

func create(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(path)
	}
	return err
}

func stateFailure(name string, err error) error {
	if err == nil {
		return nil
	}
	return &fault.Error{Code: fault.StorageFatal, Action: "prepare the workspace", Subject: name + ": " + nofollow.Reason(err),
		Recovery: "toolgate keeps its state in real folders under " + stateFolder + "; let it write there", Cause: err}
}
