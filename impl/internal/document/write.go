package document

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"syscall"

	"github.com/checkrelay/checkrelay/impl/internal/nofollow"
)

var errChanged = errors.New("another program changed it just now")

// Replace swaps content in for what Read last returned. If a program that does
// not take the lock has changed the file since, it fails with
// fault.VersionConflict, as far as the file's identity, size and time tell.
func (d *Locked) Replace(content []byte) error {
	if d.seen == nil {
		panic("document: Replace without Read")
	}
	return d.write(content, false, d.replace)
}

// Create makes the document and the folders above it. It never overwrites.
func (d *Locked) Create(content []byte) error {
	err := d.write(content, true, d.create)
	if errors.Is(err, fs.ErrExist) {
		return Exists(d.address)
	}
	return err
}

func (d *Locked) write(content []byte, makeFolders bool, put func(folder *os.Root, name string, content []byte) error) error {
	if len(content) > MaxBytes {
		return tooLarge(d.address)
	}
	if _, err := d.land(); err != nil {
		return err
	}
	tree, err := nofollow.OpenTree(d.workspace.Root())
	if err != nil {
		return failure("write", d.address, err)
	}
	defer tree.Close()
	folder, err := tree.Folder(path.Dir(d.address.String()), makeFolders)
	if err != nil {
		return failure("write", d.address, err)
	}
	defer folder.Close()

	_ = folder.Remove(d.draftName()) // left by a crash, if it is there
	err = put(folder, path.Base(d.address.String()), content)
	_ = folder.Remove(d.draftName())
	if err == nil {
		err = nofollow.Sync(folder)
	}
	if err != nil {
		return failure("write", d.address, err)
	}
	return nil
}

// draftName is short whatever the document's name is, and belongs to the lock's holder.
func (d *Locked) draftName() string {
	return ".toolgate-" + VersionOf([]byte(d.workspace.Root() + "\x00" + d.address.String())).String()[:16] + ".tmp"
}

func (d *Locked) replace(folder *os.Root, name string, content []byte) error {
	original, _, err := nofollow.OpenIn(folder, name)
	if err != nil {
		return err
	}
	err = checkWritable(original)
	if err == nil {
		err = d.draft(folder, content, 0o600, func(draft *os.File) error { return inherit(draft, original) })
	}
	original.Close()
	if err != nil {
		return err
	}
	now, err := folder.Lstat(name)
	if err != nil || !os.SameFile(now, d.seen) || now.Size() != d.seen.Size() || !now.ModTime().Equal(d.seen.ModTime()) {
		return errChanged
	}
	return folder.Rename(d.draftName(), name)
}

func (d *Locked) create(folder *os.Root, name string, content []byte) error {
	if err := d.draft(folder, content, 0o666, func(*os.File) error { return nil }); err != nil {
		return err
	}
	// Unlike a rename, a link fails if the name is taken.
	err := folder.Link(d.draftName(), name)
	if !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EPERM) {
		return err
	}
	// On a disk with no hard links, only the lock keeps the name free.
	if _, err := folder.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return fs.ErrExist
	}
	return folder.Rename(d.draftName(), name)
}

// draft writes content durably under the draft's name. Finishing comes after
// the write, which would clear a set-user-ID bit.
func (d *Locked) draft(folder *os.Root, content []byte, mode fs.FileMode, finish func(*os.File) error) error {
	file, err := folder.OpenFile(d.draftName(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Write(content); err != nil {
		return err
	}
	if err := finish(file); err != nil {
		return err
	}
	return file.Sync()
}

// checkWritable refuses a read-only file, which a rename would replace regardless.
func checkWritable(file *os.File) error {
	info, err := file.Stat()
	if err == nil && info.Mode()&0o200 == 0 && os.Geteuid() != 0 {
		return errors.New("it is read-only")
	}
	return err
}

// inherit gives draft the owner, extended attributes and mode of original, in
// that order: a change of owner clears mode bits.
func inherit(draft, original *os.File) error {
	info, err := original.Stat()
	if err != nil {
		return err
	}
	if err := inheritOwner(draft, info); err != nil {
		return errors.New("its owner cannot be kept: " + nofollow.Reason(err))
	}
	inheritAttributes(draft, original)
	return draft.Chmod(info.Mode())
}
