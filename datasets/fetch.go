package datasets

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/kge/internal/atomicfile"
	"example.com/kge/internal/ingest"
)

// Limits on a download, far above what any benchmark needs.
const (
	maxDownload = 256 << 20
	maxUnpacked = 1 << 30
	maxSilence  = 30 * time.Second
)

// fetch puts the file at an address, or the splits of the archive there, into a folder.
func fetch(ctx context.Context, address, folder string, progress func(string, int64, int64)) error {
	content, err := get(ctx, address, progress)
	if err == nil {
		into := &unpacker{folder: folder, room: maxUnpacked}
		switch {
		case strings.HasSuffix(address, ".tar.gz"):
			err = into.untar(content)
		case strings.HasSuffix(address, ".zip"):
			err = into.unzip(content)
		default:
			err = into.save(path.Base(address), bytes.NewReader(content))
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", address, err)
	}
	return nil
}

func get(ctx context.Context, address string, progress func(string, int64, int64)) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(maxSilence, func() { cancel(fmt.Errorf("the server sent nothing for %v", maxSilence)) })
	defer watchdog.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // without the address again
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answers %s", response.Status)
	}
	if progress == nil {
		progress = func(string, int64, int64) {}
	}
	progress(address, 0, response.ContentLength)
	var content bytes.Buffer
	for piece := make([]byte, 64<<10); content.Len() <= maxDownload; watchdog.Reset(maxSilence) {
		n, err := response.Body.Read(piece)
		if content.Write(piece[:n]); n > 0 {
			progress(address, int64(content.Len()), response.ContentLength)
		}
		if err == io.EOF {
			return content.Bytes(), nil
		} else if err != nil {
			return nil, fmt.Errorf("the transfer broke off after %d bytes: %w", content.Len(), err)
		}
	}
	return nil, fmt.Errorf("the file is larger than the limit of %d MB", maxDownload>>20)
}

// unpacker saves the splits of an archive. It names the files itself, so no member decides where anything goes.
type unpacker struct {
	folder string
	room   int64
}

func (u *unpacker) untar(archive []byte) error {
	in, err := ingest.Decode(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	for members := tar.NewReader(io.LimitReader(in, maxUnpacked)); ; {
		header, err := members.Next()
		if err == io.EOF {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = u.save(header.Name, members)
		}
		if err != nil {
			return err
		}
	}
}

func (u *unpacker) unzip(archive []byte) error {
	members, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return err
	}
	for _, member := range members.File {
		content, err := member.Open()
		if err == nil {
			err = errors.Join(u.save(member.Name, content), content.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) save(member string, content io.Reader) error {
	if !filepath.IsLocal(member) {
		return fmt.Errorf("the archive holds %q, which points outside its folder", member)
	}
	wanted := []string{"train.txt", "valid.txt", "test.txt", "valid_negatives.txt", "test_negatives.txt"}
	base := path.Base(member)
	i := slices.Index(wanted, base[strings.LastIndexByte(base, '-')+1:]) // as in wordnet-mlj12-train.txt
	if i < 0 || strings.HasPrefix(base, ".") {
		return nil
	}
	return atomicfile.Write(filepath.Join(u.folder, wanted[i]), func(w io.Writer) error {
		n, err := io.Copy(w, io.LimitReader(content, u.room+1))
		if u.room -= n; u.room < 0 {
			return fmt.Errorf("the archive unpacks to more than the limit of %d MB", maxUnpacked>>20)
		}
		return err
	})
}
