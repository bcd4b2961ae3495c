# As courses write them: a compiler by its path, an old architecture, a header that is generated.
NVCC = /opt/cuda-8.0/bin/nvcc
NVCCFLAGS = -O2 -arch=sm_30 -Iinclude -DTILE=64 -DGREETING='"sum of"'
OBJECTS = $(patsubst %.cu,obj/%.o,$(wildcard *.cu))
$(shell touch was-here)

all: lab report

lab: $(OBJECTS) libsupport.a
	$(NVCC) $(OBJECTS) -L. -lsupport -lm -o $@
	cp $@ ../installed

report: report.c libsupport.a
	gcc -Iinclude $^ -o $@

libsupport.a: support.c
	mkdir -p obj
	cd obj && gcc-9 -std=c99 -I../include -c ../$<
	ar rcs $@ obj/support.o

obj/%.o: %.cu size.h
	@mkdir -p obj
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

size.h:
	echo '#define SIZE 64' > $@
