; The example of Farinier et al. The first read has the store's index, written
; another way. The second cannot meet it, because the stack lies high up.
(set-logic QF_ABV)
(declare-const esp0 (_ BitVec 16))
(declare-const mem0 (Array (_ BitVec 16) (_ BitVec 16)))

(assert (bvugt esp0 (_ bv61440 16)))
(define-fun mem1 () (Array (_ BitVec 16) (_ BitVec 16))
  (store mem0 (bvsub esp0 (_ bv16 16)) (_ bv1415 16)))
(define-fun esp1 () (_ BitVec 16) (bvsub esp0 (_ bv64 16)))
(define-fun eax0 () (_ BitVec 16) (select mem1 (bvadd esp1 (_ bv48 16))))
(assert (= (select mem1 eax0) (_ bv9265 16)))
(check-sat)
