package schedule

import (
	"os"
	"strings"
)

// logFile is a log that a child process appends to.
type logFile struct {
	*os.File
	start int64 // where this child's part begins
}

func openLog(path string) (logFile, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o666)
	if err != nil {
		return logFile{}, err
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return logFile{}, err
	}
	return logFile{file, info.Size()}, nil
}

// explain adds the child's first words to what happened to it. A loader's error and a panic both give their cause first.
func (l logFile) explain(what string) string {
	text := make([]byte, 300)
	n, _ := l.ReadAt(text, l.start)
	if first, _, _ := strings.Cut(strings.TrimSpace(string(text[:n])), "\n"); first != "" {
		return what + "; " + l.Name() + " says: " + strings.ToValidUTF8(first, "")
	}
	return what
}
