package endtoend

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"anuvad/experiments/corpus"
	"anuvad/experiments/run/runtest"
)

func TestSeedsMakeAnEnsembleThatTeachesAStudent(t *testing.T) {
	l, hindi := newLab(t), corpus.Direction{From: "en", To: "hi"}
	output := func(name string) []byte { return l.read(l.find(name).Runs[0].OutputPath(corpus.Dev, hindi)) }
	l.anuvad(0, train("scenes", "seeds", "seed=1,2", "train.rdrop=1", "train.bpe_dropout=0.1", "train.average_steps=4")...)
	l.anuvad(0, "ensemble", "seeds/seed-1", "--name", "penalties", "--set", "decode.length_penalty=1,3")
	l.anuvad(0, "ensemble", "seeds", "--name", "together").says("BLEU")
	if together := output("together"); !bytes.Equal(output("penalties"), output("seeds/seed-1")) ||
		bytes.Equal(together, output("seeds/seed-1")) || bytes.Equal(together, output("seeds/seed-2")) {
		t.Error("an ensemble of one differs from its member, or one of two does not")
	}
	l.anuvad(0, "table", "seeds", "together", "penalties").says("together", "length_penalty")

	l.anuvad(0, train("scenes", "other", "vocabulary.size=390", "train.max_steps=1")...)
	l.anuvad(1, "ensemble", "seeds", "other").says("other has another vocabulary")
	l.anuvad(1, "ensemble", "seeds", "together").says("together is an ensemble itself")
	l.anuvad(1, "ensemble", "seeds", "--set", "model.width=8").says("model.width has no use")
	l.anuvad(1, "ensemble", "penalties").says("differ in more than their seed")
	l.anuvad(1, "resume", "seeds", "--set", "train.max_steps=80").says("was scored with its weights")

	runtest.Check(t, os.RemoveAll(l.find("seeds").Dir))
	l.anuvad(0, train("scenes", "student", "train.max_steps=1", "distil=only", "teacher.run="+l.find("together").Dir)...).says("together made 4000 rows")
	student, err := l.find("student").Runs[0].Recipe()
	runtest.Check(t, err)
	taught, err := student.Load(corpus.Train, hindi)
	runtest.Check(t, err)
	translated := l.start(strings.Join(taught.Sources()[:1024], "\n")+"\n", "translate", "together").exits(0).lines()
	if !slices.Equal(translated, taught.References()[0][:1024]) {
		t.Errorf("the student learns %q, and its teacher writes %q", taught.References()[0][:3], translated[:3])
	}
}
