package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"anuvad/engine/checkpoint"
	"anuvad/engine/tensor"
	"anuvad/engine/train"
	"anuvad/experiments/recipe"
	"anuvad/experiments/run"
)

// Train does what is missing of the run in dir, and returns the state that it leaves the run in.
// When ctx ends, or the run's stop file appears, it saves a checkpoint and stops.
func Train(ctx context.Context, dir, device string) (run.State, error) {
	job, err := run.Claim(dir)
	if err != nil {
		return run.Failed, run.WithRemedy(err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-job.Stop():
			cancel()
		case <-ctx.Done():
		}
	}()
	state, reason, err := work(ctx, job, device)
	if err = run.WithRemedy(err); err != nil {
		state, reason = run.Failed, err.Error()
	}
	return state, errors.Join(err, job.Finish(state, reason))
}

func work(ctx context.Context, job *run.Job, device string) (state run.State, reason string, err error) {
	s, dev, err := prepare(ctx, job, device)
	if err == nil {
		defer s.close()
		if s.eye != nil {
			err = lookAtPhotos(ctx, job, s.eye)
		}
	}
	task := &examples{system: s}
	defer task.close()
	var r *recorder
	if err == nil {
		r, err = begin(ctx, job, task, dev)
	}
	if errors.Is(err, context.Canceled) {
		return run.Stopped, "stopped on request, before training", nil
	} else if err != nil {
		return "", "", err
	}
	ending, err := r.loop.Run(r, ctx.Done())
	r.loop.Close()
	if errors.Is(err, tensor.ErrNotFinite) {
		return "", "", diverged(ctx, r, s, err)
	}
	if tensor.OutOfMemory(err) {
		return "", "", fmt.Errorf("%w, even for one sentence at a time: %s", err, lessMemory)
	}
	if err != nil {
		return "", "", err
	}
	if ending == train.Interrupted {
		return run.Stopped, r.explain(ending), r.logSteps()
	}
	if err = writeOutputs(ctx, job, s); errors.Is(err, context.Canceled) {
		return run.Stopped, r.explain(train.Interrupted), nil
	}
	return run.Finished, r.explain(ending), err
}

// prepare checks the device and the data, and makes the files that a system is opened from.
func prepare(ctx context.Context, job *run.Job, device string) (*system, []heldOut, error) {
	if err := completeData(ctx, job, device); err != nil {
		return nil, nil, err
	}
	settings := job.Resolved.Train
	backend, err := tensor.Choose(device, settings.Precision, settings.Threads)
	if err != nil {
		return nil, nil, err
	}
	if err := recipe.VerifyData(job.Resolved); err != nil {
		return nil, nil, err
	}
	dev, err := loadDev(job.Resolved)
	if err != nil {
		return nil, nil, err
	}
	if err := errors.Join(keepVocabulary(ctx, job), keepSpellings(job, dev)); err != nil {
		return nil, nil, err
	}
	if err := keepMembers(job); err != nil {
		return nil, nil, err
	}
	if job.Resolved.Model.Wide() {
		backend = backend.Wide()
	}
	s, err := openSystem(ctx, job.Run, job.Resolved, backend)
	return s, dev, err
}

// begin encodes the data, brings the loop to where the run stands, and logs the start.
func begin(ctx context.Context, job *run.Job, task *examples, dev []heldOut) (*recorder, error) {
	s := task.system
	shares, notes, err := task.gather(ctx, job)
	if err != nil {
		return nil, err
	}
	validator, err := newValidator(s, dev)
	if err != nil {
		return nil, err
	}
	if slowed := s.model.parameters().Backend().Slowed; slowed != nil {
		notes = append(notes, slowed.Error())
	}
	if validator.tooLong > 0 {
		notes = append(notes, fmt.Sprintf("%d dev pairs of over %d pieces count in BLEU but not in perplexity", validator.tooLong, s.model.longest()))
	}
	room, memory, err := s.choosePart()
	if err != nil {
		return nil, err
	} else if memory != "" {
		notes = append(notes, memory)
	}
	settings := job.Resolved.Train
	loop := &train.Loop{
		Task: task, Vary: task.variation(), Shares: shares, Parameters: s.model.parameters(), BestPath: job.BestPath(), LatestPath: job.LatestPath(),
		Seed: uint64(job.Resolved.Seed), BatchExamples: settings.BatchSentences, LearningRate: settings.LearningRate, RateCut: settings.RateCut,
		WarmupSteps: settings.WarmupSteps, Decay: train.Decay(settings.Decay), Beta2: settings.Beta2, WeightDecay: settings.WeightDecay,
		LabelSmoothing: settings.LabelSmoothing, RDrop: settings.RDrop, AverageSteps: settings.AverageSteps,
		PartPieces: s.askedPart(), Recompute: settings.Recompute,
		ClipNorm: settings.ClipNorm, MaxEpochs: settings.MaxEpochs, MaxSteps: settings.MaxSteps, Patience: settings.Patience,
		ValidateEvery: settings.ValidateEvery, CheckpointEvery: time.Duration(settings.CheckpointSeconds) * time.Second,
	}
	if err := loop.Open(); err != nil {
		return nil, err
	}
	partBefore := loop.FitPart(settings.PartPieces, room)
	events := []run.Event{{
		Kind: run.StartEvent, Device: s.backend.Device.String(), Precision: s.backend.Precision(), Libtorch: tensor.Version(),
		Parameters: int64(s.model.parameters().Count()), Pieces: s.vocabulary.Size(), StepsPerEpoch: loop.StepsPerEpoch(),
		TrainPairs: task.count, DevPairs: validator.examples.count + validator.tooLong,
	}}
	if job.Before.Device != "" || loop.Step > 0 || job.HasModel() {
		events, notes = append(events, run.Event{Kind: run.ResumeEvent, Step: loop.Step}), nil
	}
	notes = append(notes, loop.Repairs...)
	if loop.Step > 0 && loop.Part() < partBefore {
		notes = append(notes, fmt.Sprintf("for lack of memory, batches are now worked on %d pieces at a time and not %d, which changes the dropout", loop.Part(), partBefore))
	}
	for _, note := range notes {
		events = append(events, run.Event{Kind: run.NoteEvent, Message: note})
	}
	if loop.Step == 0 && !job.Resolved.IsEnsemble() {
		err = firstWeights(job, s, task)
	}
	for _, event := range events {
		err = errors.Join(err, job.Log(event))
	}
	if err != nil {
		loop.Close()
		return nil, err
	}
	return &recorder{job: job, loop: loop, fittingPart: loop.FittingPart, validator: validator}, nil
}

func firstWeights(job *run.Job, s *system, task *examples) error {
	parent, continues, err := job.Parent()
	if err != nil {
		return err
	}
	if !continues {
		return s.model.initialise(uint64(job.Resolved.Seed), task)
	}
	if state := parent.Status().State; state != run.Finished {
		return fmt.Errorf("the phase before, %s, is %s: resume the experiment to finish it first", parent.Name, state)
	}
	return checkpoint.LoadWeights(parent.BestPath(), s.model.parameters())
}

// diverged records a NaN, and scores the best checkpoint if there is one.
func diverged(ctx context.Context, r *recorder, s *system, cause error) error {
	kept := "no checkpoint came before it"
	if r.loop.BestStep > 0 {
		kept = fmt.Sprintf("the best checkpoint, of step %d, is kept", r.loop.BestStep)
	}
	err := fmt.Errorf("%w after step %d; %s. Try a lower train.learning_rate", cause, r.loop.Step, kept)
	err = errors.Join(err, r.job.Log(run.Event{Kind: run.NaNEvent, Point: r.place(), Message: err.Error()}))
	if r.loop.BestStep > 0 {
		err = errors.Join(err, writeOutputs(ctx, r.job, s))
	}
	return err
}
