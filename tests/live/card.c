/* An ALSA plug-in that stands for a shared sound card: 16-bit stereo at 48 kHz, with one period only.
 *
 * Its `microphone` key names a file of raw samples, which is heard once and removed, whenever it appears. Its `speaker`
 * key names a file that gets all that is played. Without one of the keys, the card lacks that direction. */

#define PIC
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <sys/timerfd.h>

enum { RATE = 48000, CHANNELS = 2, FRAME_BYTES = 4, PERIOD = 1024 };

struct card {
  snd_pcm_ioplug_t plug;
  char *path;
  FILE *file;
  /* Frames that the card's clock has let through since the stream was prepared. */
  snd_pcm_uframes_t position;
};

static int is_microphone(const snd_pcm_ioplug_t *plug) { return plug->stream == SND_PCM_STREAM_CAPTURE; }

static int tick_every(snd_pcm_ioplug_t *plug, long nanoseconds) {
  const struct itimerspec period = {.it_interval.tv_nsec = nanoseconds, .it_value.tv_nsec = nanoseconds};
  return timerfd_settime(plug->poll_fd, 0, &period, NULL);
}

static int prepare(snd_pcm_ioplug_t *plug) {
  ((struct card *)plug->private_data)->position = 0;
  return tick_every(plug, 1000000000L * PERIOD / RATE);
}

static int do_nothing(snd_pcm_ioplug_t *plug) { return plug ? 0 : -EINVAL; }

/* The clock waits for a program that is late, so that a busy machine loses no sound. */
static int on_tick(snd_pcm_ioplug_t *plug, struct pollfd *polled, unsigned count, unsigned short *events) {
  struct card *card = plug->private_data;
  uint64_t ticks;
  if (count == 1 && read(polled->fd, &ticks, sizeof ticks) > 0 && plug->state == SND_PCM_STATE_RUNNING) {
    const long lead = (long)(card->position - plug->appl_ptr);
    const long room = is_microphone(plug) ? (long)plug->buffer_size - lead : -lead;
    if (room > PERIOD) card->position += PERIOD;
  }
  *events = is_microphone(plug) ? POLLIN : POLLOUT;
  return 0;
}

static snd_pcm_sframes_t pointer(snd_pcm_ioplug_t *plug) {
  return ((struct card *)plug->private_data)->position % plug->buffer_size;
}

static snd_pcm_sframes_t transfer(snd_pcm_ioplug_t *plug, const snd_pcm_channel_area_t *areas,
                                  snd_pcm_uframes_t offset, snd_pcm_uframes_t frames) {
  struct card *card = plug->private_data;
  char *samples = (char *)areas->addr + offset * FRAME_BYTES;
  if (!is_microphone(plug)) {
    if (!card->file) card->file = fopen(card->path, "ab");
    return card->file ? (snd_pcm_sframes_t)fwrite(samples, FRAME_BYTES, frames, card->file) : -EIO;
  }
  memset(samples, 0, frames * FRAME_BYTES);
  if (!card->file && (card->file = fopen(card->path, "rb"))) unlink(card->path);
  if (card->file && fread(samples, FRAME_BYTES, frames, card->file) < frames) {
    fclose(card->file);
    card->file = NULL;
  }
  return frames;
}

static int release(snd_pcm_ioplug_t *plug) {
  struct card *card = plug->private_data;
  if (card->file) fclose(card->file);
  close(plug->poll_fd);
  free(card->path);
  free(card);
  return 0;
}

static const snd_pcm_ioplug_callback_t CALLBACKS = {
    .prepare = prepare,
    .start = do_nothing,
    .stop = do_nothing,
    .poll_revents = on_tick,
    .pointer = pointer,
    .transfer = transfer,
    .close = release,
};

SND_PCM_PLUGIN_DEFINE_FUNC(card) {
  snd_config_t *key;
  const char *path;
  const char *direction = stream == SND_PCM_STREAM_CAPTURE ? "microphone" : "speaker";
  if (!root || snd_config_search(conf, direction, &key) < 0 || snd_config_get_string(key, &path) < 0) return -ENOENT;

  struct card *card = calloc(1, sizeof *card);
  if (!card) return -ENOMEM;
  card->path = strdup(path);
  card->plug = (snd_pcm_ioplug_t){
      .version = SND_PCM_IOPLUG_VERSION,
      .name = "A card with one period",
      .callback = &CALLBACKS,
      .private_data = card,
      .poll_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK),
      .poll_events = POLLIN,
  };
  const int error = snd_pcm_ioplug_create(&card->plug, name, stream, mode);
  if (error < 0) return error;

  const unsigned only[][2] = {
      {SND_PCM_IOPLUG_HW_FORMAT, SND_PCM_FORMAT_S16_LE},
      {SND_PCM_IOPLUG_HW_CHANNELS, CHANNELS},
      {SND_PCM_IOPLUG_HW_RATE, RATE},
      {SND_PCM_IOPLUG_HW_PERIOD_BYTES, PERIOD * FRAME_BYTES},
  };
  for (size_t at = 0; at < sizeof only / sizeof *only; at++) {
    snd_pcm_ioplug_set_param_list(&card->plug, only[at][0], 1, &only[at][1]);
  }
  snd_pcm_ioplug_set_param_minmax(&card->plug, SND_PCM_IOPLUG_HW_PERIODS, 2, 16);
  const unsigned access[] = {SND_PCM_ACCESS_RW_INTERLEAVED, SND_PCM_ACCESS_MMAP_INTERLEAVED};
  snd_pcm_ioplug_set_param_list(&card->plug, SND_PCM_IOPLUG_HW_ACCESS, 2, access);
  *pcmp = card->plug.pcm;
  return 0;
}

SND_PCM_PLUGIN_SYMBOL(card)
