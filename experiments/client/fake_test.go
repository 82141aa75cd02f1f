package client

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/run/runtest"
)

// TestMain lets the test binary stand in for the engine.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "serve" {
		m.Run()
		return
	}
	for in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout); ; {
		var request messages.Request
		if in.Decode(&request) != nil || out.Encode(fakeAnswer(request)) != nil {
			return
		}
	}
}

// fakeAnswer translates into capitals and adds any tags, but for the lines that are orders to misbehave.
func fakeAnswer(request messages.Request) (response messages.Response) {
	for i, line := range request.Lines {
		text := strings.ToUpper(line)
		if request.Tags != nil {
			text = strings.Join(append([]string{text}, request.Tags[i]...), " ")
		}
		switch line {
		case "die":
			fmt.Fprintln(os.Stderr, "out of memory"+strings.Repeat("\nstack frame", 1000))
			os.Exit(2)
		case "hang":
			time.Sleep(time.Hour)
		case "dawdle":
			time.Sleep(300 * time.Millisecond)
		case "babble":
			fmt.Println("a library's warning")
		case "refuse":
			return messages.Response{Error: "too long", ErrorLine: i + 1}
		case "drop":
			continue
		case "pid":
			text = fmt.Sprint(os.Getpid())
		}
		response.Translations = append(response.Translations, messages.Translation{Text: text})
	}
	return response
}

func fakeClient(t *testing.T) *Client {
	self, err := os.Executable()
	runtest.Check(t, err)
	t.Setenv("ANUVAD_ENGINE", self)
	c := New("")
	t.Cleanup(func() { c.Close() })
	return c
}

func fakeModel(t *testing.T, sets ...string) Model {
	r := runtest.Create(t, t.TempDir(), "model", "scenes", sets...).Runs[0].Run
	runtest.Check(t, os.WriteFile(r.BestPath(), nil, 0o666))
	return Model{Run: r, Direction: corpus.Direction{From: "en", To: "hi"}}
}
