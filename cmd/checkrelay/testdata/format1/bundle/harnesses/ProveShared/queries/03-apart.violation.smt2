(set-info :status sat)
(set-logic QF_BV)
(declare-const v0 (_ BitVec 46)) ; "capacity@1"
(assert (and (bvule (_ bv1 46) v0) (bvule v0 (_ bv35184372088832 46))))
(declare-const v1 (_ BitVec 64)) ; "n@3"
(assert
 (let ((t1 (bvule v0 (_ bv1 46))))
 (let ((t3 (ite t1 (_ bv2 64) v1)))
 (let ((t4 (= t3 (_ bv2 64))))
 (let ((t5 (not t4)))
  t5)))))
(check-sat)
