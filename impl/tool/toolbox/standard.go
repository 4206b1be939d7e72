package toolbox

import (
	"github.com/checkrelay/checkrelay/impl/gate"
	"github.com/checkrelay/checkrelay/impl/internal/document"
	"github.com/checkrelay/checkrelay/impl/tool"
	"github.com/checkrelay/checkrelay/impl/tool/internal/command"
	"github.com/checkrelay/checkrelay/impl/tool/internal/files"
	"github.com/checkrelay/checkrelay/impl/tool/internal/propose"
	"github.com/checkrelay/checkrelay/impl/tool/internal/sandbox"
)

func (b *Box) standardTools() []*tool.Tool {
	return []*tool.Tool{
		files.Read(b.Workspace),
		files.Search(b.Workspace),
		files.Edit(b.Workspace, func(doc *document.Locked, addr gate.Address) error { return b.Proposals.Finish(doc, addr) }),
		propose.New(b.Workspace, b.Proposals),
		command.New(b.Workspace, b.policy.Exec, b.sandbox()),
	}
}

func (b *Box) sandbox() *sandbox.Sandbox {
	if b.options.NoSandbox {
		return nil
	}
	return &sandbox.Sandbox{
		Workspace:           b.Workspace,
		Write:               b.WriteDomain,
		Readable:            b.policy.Exec.Readable,
		AllowTrackedSecrets: b.policy.Exec.AllowTrackedSecrets,
		Lock:                b.state(locksFolder, "exec.lock"),
		// A build cache holds what was compiled, so each area has its own.
		Cache: b.state(cacheFolder, "area-"+b.options.Area),
	}
}

func (b *Box) labels() map[string]map[string]string {
	confinement := "bubblewrap"
	if b.options.NoSandbox {
		confinement = "none"
	}
	return map[string]map[string]string{command.Name: {"sandbox": confinement}}
}
