package hub

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"
)

// receive writes what one connection brings of the file, from a byte on. It fails unless that is all the rest.
func (d download) receive(ctx context.Context, file *os.File, at int64) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	limit := d.origin.silenceTimeout
	watchdog := time.AfterFunc(limit, func() { cancel(fmt.Errorf("nothing came for %v (HF_HUB_DOWNLOAD_TIMEOUT)", limit)) })
	defer watchdog.Stop()

	response, err := d.origin.ask(ctx, http.MethodGet, d.commit, d.name, at)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		at = 0 // the server cannot resume
	}
	buffer, reported := make([]byte, 256<<10), time.Now()
	for at < d.size {
		watchdog.Reset(limit)
		n, err := response.Body.Read(buffer[:min(int64(len(buffer)), d.size-at)])
		if _, err := file.WriteAt(buffer[:n], at); err != nil {
			return err
		}
		switch at += int64(n); {
		case at == d.size:
		case err == io.EOF:
			return d.interrupted(at, io.ErrUnexpectedEOF)
		case err != nil:
			return d.interrupted(at, cmp.Or(context.Cause(ctx), err))
		case time.Since(reported) >= progressInterval:
			d.report(at)
			reported = time.Now()
		}
	}
	return nil
}

func (d download) interrupted(at int64, cause error) error {
	return d.origin.failed(d.name, fmt.Errorf("%w after %d of %d bytes; run the command again to go on from there", cause, at, d.size))
}
