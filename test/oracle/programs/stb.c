/* Encodes pictures with stb_image_write, and decodes them again with stb_image. */
#include "common.h"
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { WIDTH = 61, HEIGHT = 43 };

static unsigned char pixels[WIDTH * HEIGHT * 4];
static float radiance[WIDTH * HEIGHT * 3];
static unsigned char file[1 << 17];
static int file_length;

static void append(void *context, void *data, int size) {
  (void)context;
  memcpy(file + file_length, data, size);
  file_length += size;
}

/* Gradients, flat tiles and noise, so that every filter and kind of code has its turn. */
static void paint(int channels) {
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      for (int c = 0; c < channels; c++) {
        int gradient = x * (c + 2) + y * (5 - c);
        int tile = ((x / 8 + y / 8) & 1) ? 40 * c : 250;
        int noise = next_random() >> 24;
        pixels[(y * WIDTH + x) * channels + c] = y < 16 ? gradient : y < 36 ? tile : noise;
      }
}

static void decode(const char *format, int channels) {
  printf("%s, %d channels: %d bytes %08x\n", format, channels, file_length,
         digest(file, file_length));
  for (int wanted = 1; wanted <= 4; wanted++) {
    int width, height, found;
    unsigned char *image = stbi_load_from_memory(file, file_length, &width, &height, &found, wanted);
    if (!image) {
      printf("  as %d: %s\n", wanted, stbi_failure_reason());
      continue;
    }
    int size = width * height * wanted;
    int exact = wanted == channels && memcmp(image, pixels, size) == 0;
    printf("  as %d: %dx%dx%d %08x%s\n", wanted, width, height, found, digest(image, size),
           exact ? " exact" : "");
    stbi_image_free(image);
  }
  file_length = 0;
}

static void round_trip(int channels) {
  paint(channels);
  stbi_write_png_to_func(append, 0, WIDTH, HEIGHT, channels, pixels, 0);
  decode("png", channels);
  stbi_write_jpg_to_func(append, 0, WIDTH, HEIGHT, channels, pixels, channels & 1 ? 95 : 60);
  decode("jpeg", channels);
  stbi_write_bmp_to_func(append, 0, WIDTH, HEIGHT, channels, pixels);
  decode("bmp", channels);
  stbi_write_tga_to_func(append, 0, WIDTH, HEIGHT, channels, pixels);
  decode("tga", channels);
}

int main(void) {
  setvbuf(stdout, 0, _IOLBF, 0);
  for (int channels = 1; channels <= 4; channels++) round_trip(channels);

  for (int i = 0; i < WIDTH * HEIGHT * 3; i++) radiance[i] = pixels[i] / 64.0f;
  stbi_write_hdr_to_func(append, 0, WIDTH, HEIGHT, 3, radiance);
  decode("hdr", 3);

  stbi_write_png_to_func(append, 0, WIDTH, HEIGHT, 4, pixels, 0);
  file_length /= 2;
  decode("half a png", 4);
  return 0;
}
